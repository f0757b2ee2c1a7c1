//! The window's controls, painted into memory and worked by their positions.

use std::time::{Duration, Instant};

use hashlife_explorer::{ACTIONS, Action, Button, Code, Key, Pointer};

use super::draw::Target;
use super::system::Input;
use super::*;
use crate::browser::Use;

fn open(pattern: &str, size: (usize, usize)) -> Interface {
    start(Launch::of(pattern), size)
}

fn start(launch: Launch, size: (usize, usize)) -> Interface {
    let mut interface =
        Interface::new(launch, (size, 1.0), Places::default(), Clipboard::default()).unwrap();
    interface.update();
    interface
}

/// Updates until the worker is idle. The limit only keeps a broken test from hanging.
fn settle(interface: &mut Interface) {
    let started = Instant::now();
    while interface.update() || interface.app.is_busy() {
        assert!(started.elapsed() < Duration::from_secs(120));
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn keys(interface: &mut Interface, keys: &str) {
    for key in keys.split(' ') {
        interface.handle(Input::Key(key.parse().unwrap()));
        settle(interface);
    }
}

fn type_text(interface: &mut Interface, text: &str) {
    for character in text.chars() {
        interface.handle(Input::Key(Key::new(Code::Char(character), false, false)));
    }
    settle(interface);
}

fn wait_for_patterns(interface: &mut Interface, count: usize) {
    let started = Instant::now();
    while interface.app.browser.matches().len() != count {
        assert!(started.elapsed() < Duration::from_secs(120));
        settle(interface);
    }
}

/// Clicks a control, a fraction of the way along it.
fn click(interface: &mut Interface, target: Target, along: f64) {
    let (_, area) = *interface
        .targets()
        .iter()
        .find(|(found, _)| *found == target)
        .unwrap();
    let at = Pointer::Move(
        area.x + (f64::from(area.width - 1) * along) as i32,
        area.y + area.height / 2,
    );
    for event in [
        at,
        Pointer::Press(Button::Left),
        Pointer::Release(Button::Left),
    ] {
        interface.handle(Input::Pointer(event));
    }
    settle(interface);
}

#[test]
fn buttons_and_sliders_work_and_leave_the_cells_under_them_alone() {
    let mut interface = open("glider", (800, 600));
    click(&mut interface, Target::Step, 1.0);
    click(&mut interface, Target::Action(Action::Step), 0.5);
    assert_eq!(
        interface.title(),
        "test - generation 2^100, population 5 - Hashlife"
    );
    click(&mut interface, Target::Minimap, 0.5);
    let (view, bounds) = (
        interface.app.explorer.camera().visible(),
        interface.app.explorer.snapshot().bounds().unwrap(),
    );
    assert!((view.x - &bounds.x).bits() < 8);
    click(&mut interface, Target::Timeline, 0.0);
    assert_eq!(
        interface.title(),
        "test - generation 0, population 5 - Hashlife"
    );
}

#[test]
fn the_browser_finds_a_pattern_by_name_and_in_a_typed_folder() {
    let mut interface = open("glider", (800, 600));
    keys(&mut interface, "b tab p u l s");
    click(&mut interface, Target::Item(0, Use::Open), 0.5);
    assert_eq!(
        interface.title(),
        "pulsar - generation 0, population 48 - Hashlife"
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("deeper")).unwrap();
    std::fs::write(folder.path().join("deeper/Row.RLE"), "7o!").unwrap();
    std::fs::write(folder.path().join("dot.rle"), "o!").unwrap();
    keys(&mut interface, "b");
    type_text(&mut interface, folder.path().to_str().unwrap());
    keys(&mut interface, "enter");
    wait_for_patterns(&mut interface, 2);
    keys(&mut interface, "tab enter");
    assert_eq!(
        interface.title(),
        "Row.RLE - generation 0, population 7 - Hashlife"
    );

    // It is where it was left, and pastes or opens another tab.
    keys(&mut interface, "b");
    assert_eq!(interface.app.browser.matches().len(), 1);
    click(&mut interface, Target::Item(0, Use::Paste), 0.5);
    keys(&mut interface, "ctrl+up enter");
    assert!(
        interface
            .title()
            .starts_with("Row.RLE* - generation 0, population 14")
    );
    keys(&mut interface, "b shift+tab right ctrl+t");
    assert!(
        interface
            .title()
            .starts_with("dot.rle - generation 0, population 1")
    );
    click(&mut interface, Target::Tab(Default::default()), 0.2);
    assert!(interface.title().starts_with("Row.RLE*"));
}

#[test]
fn the_controls_grow_by_a_key_and_a_click_still_finds_its_cell() {
    let mut interface = open("block", (1300, 1000));
    let height = |interface: &Interface| interface.app.explorer.camera().size().1;
    let plain = 1000 - height(&interface);
    keys(&mut interface, "ctrl+= ctrl+= ctrl+= ctrl+=");
    assert!(1000 - height(&interface) >= 2 * plain);
    let (x, y) = interface
        .app
        .explorer
        .camera()
        .pixel_of(&Default::default());
    let top = 1000 - 2 * 66 - height(&interface) as i32;
    assert!(interface.pixels()[((top + y) * 1300 + x) as usize] > 0xe0_0000);
    interface.handle(Input::Pointer(Pointer::Move(x, top + y)));
    assert_eq!(
        interface.app.explorer.hovered_cell(),
        Some(Default::default())
    );
}

#[test]
fn a_file_is_reached_by_completion_and_clicks_and_saved_in_another_folder() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["rows/Row-7.rle", "rows/Row-9.rle", "rows/readme.txt"] {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, "7o!").unwrap();
    }
    let mut interface = open("glider", (800, 600));
    keys(&mut interface, "ctrl+o");
    type_text(&mut interface, folder.path().join("r").to_str().unwrap());
    keys(&mut interface, "tab r tab 7 tab enter");
    assert!(
        interface
            .title()
            .starts_with("Row-7.rle - generation 0, population 7")
    );

    keys(&mut interface, "n ctrl+s");
    click(&mut interface, Target::Choice(0), 0.5);
    keys(&mut interface, "enter");
    let saved = std::fs::read_to_string(folder.path().join("Row-7.rle")).unwrap();
    assert!(saved.ends_with("5o$5o$5o!\n"), "{saved}");

    keys(&mut interface, "ctrl+o");
    type_text(&mut interface, folder.path().join("").to_str().unwrap());
    click(&mut interface, Target::Choice(1), 0.5);
    click(&mut interface, Target::Choice(2), 0.5);
    assert!(interface.title().starts_with("Row-9.rle"));
}

#[test]
fn long_notes_scroll_to_their_last_line() {
    let end_of = |last: &str, paging: &str| {
        let notes = "#C a line\n".repeat(50);
        let mut interface = open(&format!("{notes}#C {last}\nx = 1, y = 1\no!"), (800, 600));
        keys(&mut interface, paging);
        interface.pixels().to_vec()
    };
    assert!(end_of("one", "shift+i") == end_of("two", "shift+i"));
    let paging = "shift+i pagedown pagedown pagedown";
    assert!(end_of("one", paging) != end_of("two", paging));
}

#[test]
fn an_untouched_window_draws_nothing() {
    let mut interface = open("glider", (800, 600));
    interface.handle(Input::Pointer(Pointer::Move(300, 300)));
    keys(&mut interface, "n ] left");
    assert!((0..100).all(|_| !interface.update()));
}

#[test]
fn the_help_shows_every_action_in_a_small_window() {
    let mut interface = open("glider", (800, 600));
    keys(&mut interface, "?");
    let is_offered = |action| interface.app.explorer.offers(action);
    let mut unseen = Vec::from_iter(ACTIONS.iter().filter(|entry| is_offered(entry.action)));
    for _ in 0..3 {
        let targets = interface.targets();
        let panel = targets
            .iter()
            .rposition(|(target, _)| *target == Target::Nothing);
        let whole = targets[panel.unwrap()..]
            .iter()
            .filter(|(_, area)| area.height >= 16);
        whole
            .for_each(|(target, _)| unseen.retain(|entry| *target != Target::Action(entry.action)));
        keys(&mut interface, "pagedown");
    }
    assert_eq!(
        unseen.iter().map(|entry| entry.label).collect::<Vec<_>>(),
        [""; 0]
    );
}

#[test]
fn every_panel_opens_and_closes_in_a_window_of_any_size() {
    for size in [(1, 1), (321, 700), (1500, 250)] {
        let mut interface = open("x = 1, y = 1, rule = 2/3/200\nA!", size);
        let closed = interface.targets().len();
        for panel in [
            "?",
            "b",
            "ctrl+n",
            "ctrl+s",
            "i",
            "ctrl+a",
            "shift+b",
            "e",
            "shift+p shift+p ctrl+o",
        ] {
            keys(&mut interface, panel);
            assert!(interface.targets().len() > closed, "{panel} at {size:?}");
            keys(&mut interface, "escape");
            assert_eq!(interface.targets().len(), closed, "{panel} at {size:?}");
        }
    }
}

#[test]
fn random_keys_and_clicks_never_break_the_window_or_its_worker() {
    // Not these, which write files, read the user's folders or take long.
    const AVOIDED: &[Action] = {
        use Action::*;
        &[
            Browse,
            CopyLink,
            Film,
            Follow,
            Identify,
            KeepRule,
            Open,
            Quit,
            Record,
            RecordWindow,
            RunScript,
            Save,
            SaveAs,
            SavePicture,
        ]
    };
    let actions: Vec<_> = ACTIONS
        .iter()
        .filter(|entry| !AVOIDED.contains(&entry.action))
        .collect();
    let typing = [
        "enter",
        "escape",
        "tab",
        "left",
        "right",
        "backspace",
        "home",
        "3",
        "é",
        "x",
        "-",
    ];
    let mut random = fastrand::Rng::with_seed(7);
    let mut launch = Launch::of("glider");
    launch.setup.absent = AVOIDED;
    let mut interface = start(launch, (640, 400));
    let mut generations = std::collections::HashSet::new();
    for _ in 0..3000 {
        let press = |name: &str| Input::Key(name.parse().unwrap());
        let button = [Button::Left, Button::Left, Button::Middle, Button::Right][random.usize(..4)];
        let input = match (interface.app.explorer.dialog(), random.u8(..10)) {
            (Some(hashlife_explorer::Dialog::Question(_)), _) => {
                press(["d", "escape"][random.usize(..2)])
            }
            (Some(_), 0..7) => press(typing[random.usize(..typing.len())]),
            (None, 0..4) => press(
                actions[random.usize(..actions.len())]
                    .keys
                    .split(' ')
                    .next()
                    .unwrap(),
            ),
            (_, 4 | 5) | (Some(_), 7) => {
                Input::Pointer(Pointer::Move(random.i32(-20..660), random.i32(-20..420)))
            }
            (_, 6 | 8) => Input::Pointer(Pointer::Press(button)),
            (_, 7) => Input::Pointer(Pointer::Wheel(random.i32(-2..4))),
            _ => Input::Pointer(Pointer::Release(button)),
        };
        let on_avoided = matches!(interface.target(), Some((Target::Action(action), _)) if AVOIDED.contains(&action));
        if !(on_avoided && matches!(input, Input::Pointer(Pointer::Press(_)))) {
            interface.handle(input);
        }
        interface.update();
        interface.app.check().unwrap();
        generations.insert(interface.app.explorer.snapshot().generation().clone());
    }
    assert!(generations.len() > 1);
}
