//! `hashlife share`. What its page does in a browser is tested in `web/tests`.

use crate::support::{Folder, failed, succeeded};

fn share(folder: &Folder, line: &str) -> std::process::Output {
    let mut command = folder.command(line);
    command.env("HASHLIFE_SCRIPT", folder.path("script.js"));
    command.output().unwrap()
}

#[test]
fn a_page_holds_the_pattern_and_the_script_but_not_the_folder() {
    let folder = Folder::new();
    folder.write("script.js", "explore()");
    std::fs::create_dir(folder.path("private")).unwrap();
    folder.write("private/row.rle", "3o!");
    succeeded(share(&folder, "share private/row.rle --out row.html"));
    let page = folder.read("row.html");
    assert!(page.contains("<script>explore()</script>") && page.contains("name=\"row.rle\""));
    assert!(page.contains("src=\"data:application/gzip;base64,H4sI"));
    assert!(!page.contains("private"));
}

#[test]
fn a_missing_script_leaves_an_old_page_as_it_was() {
    let folder = Folder::new();
    folder.write("old.html", "old");
    let error = failed(share(&folder, "share glider --out old.html"), 1);
    assert!(error.contains("script.js"), "{error}");
    assert_eq!(folder.read("old.html"), "old");
}

#[test]
fn a_rule_file_may_speak_of_its_header_above_it() {
    let folder = Folder::new();
    folder.write("script.js", "explore()");
    let table = "@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none\n0,1,0,0,0,0,0,0,0,1\n";
    folder.write(
        "Foo.rule",
        format!("# The @RULE line is below\n@RULE Foo\n{table}"),
    );
    folder.write("foo.rle", "x = 1, y = 1, rule = Foo\no!");
    succeeded(share(&folder, "share foo.rle --out foo.html"));
    assert!(folder.read("foo.html").contains("name=\"foo.rle\""));
}
