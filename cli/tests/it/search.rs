//! `search` and `soup --catagolue`.

use serde_json::json;

use crate::support::{Folder, SPREAD, failed, succeeded};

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
    assert!(page.contains("&lt;script&gt;") && !page.contains("Soup <script>"));
    assert!(!page.contains("src=\"http") && page.contains("/object/xs4_33/b3s23\""));
    assert!(page.find("<h2>Finds") < page.find("<h3>Still lifes of 4 cells"));
    assert!(page.contains("rule = B3/S23\n2o$2o!"));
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

/// The first soups of the seed `alpha`, as one file.
fn own_soups(folder: &Folder, count: u64) -> String {
    let soup = |number| folder.ok(&format!("soup --catagolue alpha{number} --out -"));
    (0..count).map(soup).collect()
}

#[test]
fn own_soups_from_a_file_or_a_pipe_count_as_the_seeds_do() {
    let folder = Folder::new();
    let soups = own_soups(&folder, 12);
    folder.write("soups.rle", &soups);
    let seeded = folder.json(&format!("{SEARCH} --soups 12"));
    let own = folder.json("search --soups-from soups.rle --threads 2");
    for key in ["soups", "census", "samples", "longest"] {
        assert_eq!(own[key], seeded[key], "{key}");
    }
    let piped = succeeded(folder.pipe("search --soups-from - --json", soups.as_bytes()));
    assert_eq!(piped.parse::<serde_json::Value>().unwrap(), own);

    folder.ok("search --soups-from soups.rle --soups 5 --out a.json");
    folder.ok("search --soups-from soups.rle --first 5 --out b.json");
    assert_eq!(folder.json("search --merge b.json a.json"), own);
    assert_eq!(
        folder.json("search --soups-from soups.rle --checkpoint a.json"),
        own
    );
    folder.write("other.rle", "x = 3, y = 1\n3o!\n");
    let refusal = folder.fails("search --soups-from other.rle --checkpoint a.json", 1);
    assert!(refusal.contains("soup 0 is not the one"), "{refusal}");
    assert_eq!(folder.json("search --merge a.json"), own);
}

#[test]
fn a_bad_soup_ends_the_search_and_those_before_it_are_kept() {
    let folder = Folder::new();
    let soups = "x = 3, y = 1, rule = B36/S23\n3o!\nx = 3, y = 1, rule = B3/S23\n3o!\n";
    folder.write("soups.rle", soups);
    let line = "search --soups-from soups.rle --out a.json";
    let output = folder.command(line).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("soup 1 is under B3/S23"));
    assert_eq!(
        folder.json("search --merge a.json")["census"],
        json!({"xp2_7": 1})
    );
    assert_eq!(folder.json(&format!("{line} --rule B3/S23"))["soups"], "2");
    failed(folder.pipe("search --soups-from -", b""), 1);
}

#[test]
fn growth_that_has_no_proof_gets_a_code_of_apgsearch() {
    let folder = Folder::new();
    for (pattern, code) in [
        ("replicator", "zz_REPLICATOR"),
        ("breeder", "zz_QUADRATIC"),
        ("spacefiller", "zz_QUADRATIC"),
    ] {
        folder.ok(&format!("convert {pattern} {pattern}.rle"));
        let found = folder.json(&format!("search --soups-from {pattern}.rle"));
        assert_eq!(found["census"], json!({code: 1}), "{pattern}");
        assert_eq!(found["unsettled"], json!(["0"]));
    }
    let soup = folder.json(&format!("{SEARCH} --rule B36/S23 --first 702 --soups 1"));
    assert_eq!(soup["census"], json!({"zz_REPLICATOR": 1}));
}

#[test]
fn a_rule_that_explodes_is_searched_only_for_its_ships() {
    let folder = Folder::new();
    for seed in ["a", "b", "c"] {
        let refusal = folder.fails(
            &format!("search --rule StarWars --soups 1 --seed {seed}"),
            1,
        );
        assert!(refusal.contains("--ships-within"), "{refusal}");
    }
    let search = format!("{SEARCH} --rule B2/S --soups 40 --ships-within 100");
    let found = folder.json(&format!("{search} --threads 1"));
    assert_eq!(found, folder.json(&format!("{search} --threads 2")));
    let codes = found["census"].as_object().unwrap().keys();
    let ships: Vec<_> = codes.filter(|code| code.starts_with('x')).collect();
    assert!(!ships.is_empty());
    for ship in ships {
        assert_eq!(
            folder.json(&format!("identify {ship} --rule B2/S"))["kind"],
            "spaceship"
        );
    }
}

#[test]
fn a_ship_escapes_only_if_it_leads_and_flies_outwards() {
    let folder = Folder::new();
    // A glider, flying south-east, and an R-pentomino that is far behind it or far ahead.
    let behind = "b2o$2o$bo98$101bo$102bo$100b3o!";
    let ahead = "bo$2bo$3o198$201b2o$200b2o$201bo!";
    // The field runs the first rule, and a universe the second.
    for rule in ["B3/S23", "R1,C2,S2-3,B3,NM"] {
        for (cells, gliders) in [(behind, 1), (ahead, 0)] {
            folder.write(
                "soup.rle",
                format!("x = 0, y = 0, rule = {rule}\n{cells}\n"),
            );
            let found = folder.json("search --soups-from soup.rle --ships-within 48");
            let count = found["census"]["xq4_153"].as_u64().unwrap_or(0);
            assert_eq!(count, gliders, "{rule} {cells}");
        }
    }
}

#[test]
fn other_soups_or_too_few_leave_a_checkpoint_as_it_was() {
    let folder = Folder::new();
    let rows = |lengths: &[u32]| {
        String::from_iter(lengths.iter().map(|n| format!("x = {n}, y = 1\n{n}o!\n")))
    };
    folder.write("own.rle", rows(&[3, 4, 5, 6]));
    folder.write("other.rle", rows(&[4, 5, 6, 7]));
    folder.write("few.rle", rows(&[3, 4]));
    folder.ok("search --soups-from own.rle --first 2 --checkpoint c.json");
    let before = folder.read("c.json");
    for file in ["other.rle", "few.rle"] {
        let line = format!("search --soups-from {file} --checkpoint c.json");
        assert!(folder.fails(&line, 1).contains("other soups"));
        assert_eq!(folder.read("c.json"), before);
    }
    folder.write("own.json", rows(&[3]));
    for file in ["own.rle", "own.json"] {
        folder.fails(&format!("search --soups-from {file} --out {file}"), 2);
    }
    folder.fails("search --soups-from own.json --checkpoint own.json", 1);
    assert_eq!(folder.read("own.json"), rows(&[3]));
}
