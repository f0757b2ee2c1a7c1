use super::*;

#[test]
fn quitting_or_opening_over_unsaved_edits_asks_first() {
    let mut replay = Replay::new(GLIDER);
    assert_eq!(
        replay.click((5, 5)).keys("ctrl+q").dialog(),
        "Save your edits?"
    );
    assert!(!replay.keys("escape").explorer.is_finished());
    assert_eq!(replay.keys("ctrl+n enter").dialog(), "Save your edits?");
    assert_eq!(replay.keys("d").cells(), "empty");
    assert!(replay.keys("n ctrl+q").explorer.is_finished());
}

#[test]
fn quitting_waits_for_a_save_that_works() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let mut replay = Replay::new("2o$o!");
    replay
        .click((1, 1))
        .keys("ctrl+q s")
        .answer(&path("missing/block"));
    assert!(replay.dialog().starts_with("Save as: "));
    assert!(!replay.explorer.is_finished());
    assert!(
        replay
            .keys("ctrl+a")
            .answer(&path("block"))
            .explorer
            .is_finished()
    );
    assert!(
        std::fs::read_to_string(path("block.rle"))
            .unwrap()
            .ends_with("2o$2o!\n")
    );
}

#[test]
fn an_existing_file_is_replaced_only_on_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("old.rle");
    std::fs::write(&path, "precious").unwrap();
    let mut replay = Replay::new(GLIDER);
    assert_eq!(
        replay
            .keys("ctrl+s")
            .answer(path.to_str().unwrap())
            .dialog(),
        "Replace the file?"
    );
    replay.keys("c");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "precious");
    replay
        .answer(path.to_str().unwrap())
        .keys("r ctrl+a x ctrl+s");
    assert!(
        std::fs::read_to_string(&path)
            .unwrap()
            .ends_with("bo$o$3o!\n")
    );
    assert!(!replay.explorer.is_unsaved());
}

#[test]
fn a_file_that_cannot_be_read_leaves_the_pattern_as_it_was() {
    let mut replay = Replay::new(GLIDER);
    replay
        .explorer
        .open(Source::File("no such\u{1b}[2J file.rle".into()), None);
    replay.serve();
    assert!(replay.notice().contains("file.rle") && !replay.notice().contains('\u{1b}'));
    assert_eq!(replay.cells(), "0,0 .o. ..o ooo");
}

#[test]
fn quitting_waits_for_a_save_that_is_under_way() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.rle");
    let mut replay = Replay::new(GLIDER);
    replay
        .keys("ctrl+s")
        .answer(path.to_str().unwrap())
        .keys("n");
    replay.explorer.perform(Action::Save);
    replay.explorer.perform(Action::Quit);
    assert!(!replay.explorer.is_finished());
    replay.serve();
    assert!(replay.explorer.is_finished());
    assert!(std::fs::read_to_string(&path).unwrap().contains("Gen=1"));
}
