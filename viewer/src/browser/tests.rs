use std::fs;
use std::thread::sleep;
use std::time::{Duration, Instant};

use hashlife_engine::{Pattern, ReadOptions};
use hashlife_explorer::read_source;
use tempfile::TempDir;

use super::*;
use crate::disk::open_pattern;

const PAGE: &str = r##"<html><body><center><b><a href="lex_a.htm">A</a></b></center>
<hr>
<p><a name=bar>:</a><b>bar</b> (p2) Three cells in a <a href="lex_r.htm#row">row</a>, named
by Zo&euml; &amp; friends.
<center><table><tr><td><pre><a href="lexpatt:">
OOO
</a></pre></td></tr></table></center>
It lasts 2<sup>n</sup> ticks.
<p>Two side by side:
<center><table><tr><td><pre><a href="lexpatt:">
OOO..aaa
</a></pre></td></tr></table></center>
<p><a name=baz>:</a><b>baz</b> = <a href="#bar">bar</a>, with only a table:
<pre>
period 2
</pre>
<p><a name=c4>:</a><b>c/4 crawler</b> In RLE.
<center><table><tr><td><pre><a href="lexpatt:">
x = 3, y = 3, rule = B3/S23
bo$2bo$3o!
</a></pre></td></tr></table></center>
<p><a name=cube>:</a><b>cube</b> In macrocell.
<center><table><tr><td><pre><a href="lexpatt:">
[M2] (a program)
#R B3/S23
**$**$
4 1 0 0 0
</a></pre></td></tr></table></center>
<hr>
<center><b><a href="lex_a.htm">A</a></b></center></body></html>
"##;

/// A folder laid out as Golly's is, with these files.
fn golly(files: &[(&str, &str)]) -> TempDir {
    let home = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    home
}

/// A browser that shows one of its shelves, and has no other.
fn browse(patterns: &Path, shelf: &str) -> Browser {
    let mut browser = Browser::new(&[patterns.to_owned()]);
    browser.shelves.retain(|it| it.name == shelf);
    browser.open(None);
    finish_scans(&mut browser);
    browser
}

fn finish_scans(browser: &mut Browser) {
    let started = Instant::now();
    while browser.shelves.iter().any(Shelf::is_scanning) {
        assert!(started.elapsed() < Duration::from_secs(120));
        browser.update();
        sleep(Duration::from_millis(1));
    }
}

fn titles(browser: &Browser) -> Vec<&str> {
    browser.matches().iter().map(|it| &*it.title).collect()
}

fn search<'a>(browser: &'a mut Browser, text: &str) -> Vec<&'a str> {
    browser.search = search_field();
    browser.type_text(text);
    titles(browser)
}

fn read(source: &Source) -> Pattern {
    read_source(source, None, &ReadOptions::default(), open_pattern).unwrap()
}

#[test]
fn a_search_finds_titles_first_then_paths_and_then_comments() {
    let home = golly(&[
        (
            "Patterns/a.rle",
            "#N Lantern\n#O Ada Quill\n#C Not a gun.\no!",
        ),
        ("Patterns/b.cells", "!A lantern that shines\nOOO"),
        ("Patterns/guns/c.rle", "2o!"),
        ("Patterns/z-gun.rle", "3o!"),
    ]);
    let mut browser = browse(&home.path().join("Patterns"), "Patterns");
    assert_eq!(search(&mut browser, "gun"), ["z-gun.rle", "c.rle", "a.rle"]);
    assert_eq!(search(&mut browser, "LANT"), ["a.rle", "b.cells"]);
    assert_eq!(search(&mut browser, "quill lantern .rle"), ["a.rle"]);
    assert_eq!(search(&mut browser, "quill shines"), [""; 0]);
    assert_eq!(browser.excuse(), "No patterns here");
}

#[test]
fn comments_are_read_again_when_it_opens_and_the_chosen_pattern_stays_chosen() {
    let home = golly(&[
        ("Patterns/a.rle", "o!"),
        ("Patterns/b.rle", "#C lantern\no!"),
        ("Patterns/c.rle", "#C lantern\no!"),
    ]);
    let mut browser = browse(&home.path().join("Patterns"), "Patterns");
    assert_eq!(search(&mut browser, "lantern"), ["b.rle", "c.rle"]);
    browser.choose(1);
    browser.close();
    fs::write(home.path().join("Patterns/a.rle"), "#C lantern\no!").unwrap();
    browser.open(None);
    finish_scans(&mut browser);
    assert_eq!(titles(&browser), ["a.rle", "b.rle", "c.rle"]);
    assert_eq!(browser.chosen(), 2);
}

#[test]
fn each_diagram_of_the_lexicon_is_a_pattern_with_its_definition() {
    let home = golly(&[
        ("Help/Lexicon/lex_b.htm", PAGE),
        ("Help/Lexicon/other.htm", PAGE),
    ]);
    let mut browser = browse(&home.path().join("Patterns"), "Life Lexicon");
    assert_eq!(titles(&browser), ["bar", "bar (2)", "c/4 crawler", "cube"]);
    assert_eq!(browser.matches()[3].about, "In macrocell.");
    for (item, cells) in browser.matches().iter().zip([3_u8, 6, 5, 4]) {
        let pattern = read(&item.source);
        assert_eq!(*pattern.universe.snapshot().population(), cells.into());
        assert_eq!(pattern.metadata.name.as_ref(), Some(&item.title));
        assert!(item.about.starts_with(&pattern.metadata.comments[0]));
    }

    assert_eq!(search(&mut browser, "zoë row"), ["bar", "bar (2)"]);
    let (_, source) = browser.pick(Use::Paste, 0).unwrap();
    let comments = [
        "(p2) Three cells in a row, named by Zoë & friends.",
        "It lasts 2^n ticks.",
        "Two side by side:",
        "From Stephen Silver's Life Lexicon.",
    ];
    assert_eq!(read(&source).metadata.comments, comments);

    assert_eq!(search(&mut browser, "c/4"), ["c/4 crawler"]);
    let (_, source) = browser.pick(Use::Open, 0).unwrap();
    assert!(matches!(source, Source::Text { name, .. } if name == "c-4 crawler (Lexicon)"));
}

#[test]
fn a_page_that_is_cut_short_gives_its_whole_diagrams() {
    let cut = &PAGE[..PAGE.find("bo$2bo").unwrap()];
    let home = golly(&[("Help/Lexicon/lex_b.htm", cut)]);
    let browser = browse(&home.path().join("Patterns"), "Life Lexicon");
    assert_eq!(titles(&browser), ["bar", "bar (2)"]);
}

#[test]
fn there_is_no_lexicon_beside_a_golly_without_its_help() {
    let home = golly(&[("Patterns/a.rle", "o!")]);
    assert_eq!(lexicon::beside(&home.path().join("Patterns")), None);
}
