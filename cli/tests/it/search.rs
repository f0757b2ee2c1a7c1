//! `search` and `soup --catagolue`.

use serde_json::json;

use crate::support::{Folder, SPREAD};

const SEARCH: &str = "search --seed alpha";

#[test]
fn a_sample_soup_leaves_its_object() {
    let folder = Folder::new();
    let found = folder.json(&format!("{SEARCH} --soups 1 --first 7 --symmetry D2_+2"));
    let header = ["rule", "symmetry", "seed", "first", "soups"].map(|key| &found[key]);
    assert_eq!(header, ["B3/S23", "D2_+2", "alpha", "7", "1"]);
    assert_eq!(found["samples"]["xs4_33"], json!(["7"]));

    folder.ok("soup --catagolue alpha7 --symmetry D2_+2 --out soup.rle");
    let identity = folder.json("identify soup.rle");
    assert_eq!(found["census"], identity["census"]);
    assert_eq!(found["longest"][0]["generations"], identity["since"]);
}

#[test]
fn shares_merge_in_any_order_and_an_overlap_is_refused() {
    let folder = Folder::new();
    for (name, first, soups) in [("a", 0, 30), ("b", 30, 20), ("c", 50, 50), ("d", 95, 9)] {
        folder.ok(&format!(
            "{SEARCH} --first {first} --soups {soups} --out {name}.json"
        ));
    }
    folder.write("b.json", format!("\u{feff}{}\r\n", folder.read("b.json")));
    folder.ok("search --merge c.json a.json --out gap.json");
    let whole = folder.json(&format!("{SEARCH} --soups 100 --threads 2"));
    assert_eq!(folder.json("search --merge b.json gap.json"), whole);

    let refusal = folder.fails("search --merge gap.json d.json --out sum.json", 1);
    assert!(refusal.contains("d.json: soups 95 to 99"), "{refusal}");
    assert!(!folder.path("sum.json").exists());
    folder.write("cut.json", &folder.read("a.json")[..200]);
    let refusal = folder.fails("search --merge cut.json", 1);
    assert!(
        refusal.contains("cut.json") && refusal.contains("line 1"),
        "{refusal}"
    );
}

#[test]
fn censuses_of_two_rules_with_one_name_neither_resume_nor_merge() {
    let folder = Folder::new();
    let search = format!("{SEARCH} --rule Spread --rules-dir . --soups 2");
    folder.write("Spread.rule", SPREAD);
    folder.ok(&format!("{search} --checkpoint a.json"));
    folder.write(
        "Spread.rule",
        format!("{SPREAD}# Now in red\n@COLORS\n1 255 0 0\n"),
    );
    folder.ok(&format!("{search} --checkpoint a.json"));
    folder.ok(&format!("{search} --first 2 --out red.json"));
    assert_eq!(folder.json("search --merge a.json red.json")["soups"], "4");

    let before = folder.read("a.json");
    folder.write("Spread.rule", format!("{SPREAD}1,1,1,1,1,0\n"));
    folder.ok(&format!("{search} --first 2 --out edited.json"));
    let resume = format!("{search} --checkpoint a.json");
    for line in [&resume, "search --merge a.json edited.json"] {
        let refusal = folder.fails(line, 1);
        assert!(refusal.contains("also called Spread"), "{refusal}");
    }
    assert_eq!(folder.read("a.json"), before);
}

#[cfg(unix)]
#[test]
fn a_search_that_is_stopped_resumes_with_no_soup_lost_or_counted_twice() {
    use crate::support::{Running, wait_until};

    let folder = Folder::new();
    let saved = || {
        let text = std::fs::read_to_string(folder.path("c.json")).ok()?;
        serde_json::from_str::<serde_json::Value>(&text).ok()
    };
    let endless = format!("{SEARCH} --soups 1e15 --checkpoint c.json --checkpoint-interval 10ms");
    for (signal, status) in [("KILL", None), ("INT", Some(130))] {
        let before = saved();
        let running = Running::start(&mut folder.command(&format!("{endless} --threads 2")));
        wait_until("a checkpoint", || saved() != before);
        assert_eq!(running.signal(signal).status.code(), status);
    }
    let ranges = saved().unwrap()["ranges"].take();
    let last = ranges.as_array().unwrap().last().unwrap();
    let number = |key| last[key].as_str().unwrap().parse::<u64>().unwrap();
    let soups = number("first") + number("soups") + 10;

    let before = folder.read("c.json");
    for other in ["--first 1e14 --soups 5", "--soups 1e15 --seed beta"] {
        let refusal = folder.fails(&format!("search {other} --checkpoint c.json"), 1);
        assert!(refusal.contains("c.json"), "{refusal}");
    }
    assert_eq!(folder.read("c.json"), before);
    let resumed = folder.json(&format!("search --soups {soups} --checkpoint c.json"));
    assert_eq!(resumed, folder.json(&format!("{SEARCH} --soups {soups}")));
}

#[test]
fn reports_show_every_object_and_keep_a_seed_as_text() {
    let folder = Folder::new();
    let search = "search --soups 20 --seed <script>\u{1b}[2J";
    let census = folder.json(search)["census"].take();
    let census = census.as_object().unwrap();
    folder.ok(&format!("{search} --out page.HTML"));
    folder.ok(&format!("{search} --out table.txt"));
    let (page, table) = (folder.read("page.HTML"), folder.read("table.txt"));
    assert_eq!(table, folder.ok(search));
    for (code, count) in census {
        assert!(table.contains(&format!("{count}  {code} ")), "{table}");
        assert!(page.contains(&format!("<img alt=\"{code}\"")), "{code}");
    }
    assert!(page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains("http"));
    assert!(!(page + &table).contains('\u{1b}'));
}

#[test]
fn mistakes_are_refused_before_the_search() {
    let folder = Folder::new();
    for (flags, status, cause) in [
        ("--symmetry D3", 2, "D4_+1"),
        ("--first 2^64-1", 2, "2^64"),
        ("--merge a.json", 2, "--merge"),
        ("--checkpoint c.txt --out c.txt", 2, "of its own"),
        ("--out missing/a.json", 1, "missing/a.json"),
        ("--max-gens 2^40", 1, "limit"),
        ("--rule B2/S", 1, "explode"),
    ] {
        let refusal = folder.fails(&format!("search --soups 1e15 {flags}"), status);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert!(folder.names().is_empty());
}

#[test]
fn too_little_memory_is_refused_with_what_a_search_needs() {
    let folder = Folder::new();
    let refusal = folder.fails(&format!("{SEARCH} --soups 1 --memory 84M"), 1);
    assert!(refusal.contains("a search needs 85 MiB"), "{refusal}");
    folder.ok(&format!("{SEARCH} --soups 1 --memory 85M"));
}
