//! `term` in a real pseudo-terminal, which tmux provides and reads back.

use std::process::Command;

use hashlife_engine::{Pattern, ReadOptions};
use hashlife_viewer::{Glyphs, Launch, run_terminal};

use crate::first_release::fixture;
use crate::support::{BINARY, Folder, GLIDER, installed, succeeded, wait_until};

/// Runs `$PROGRAM` as a shell would, and notes the terminal's settings before and after.
const SESSION: &str = r#"
stty -g > before
echo 'the old screen'
sh -c "echo \$\$ > pid; $PROGRAM"
echo $? > code
stty -g > after
echo 'the prompt'
read -r line
"#;
/// The alternate screen, the mouse, the cursor and line wrapping.
const MODES: &str = "#{alternate_on}#{mouse_any_flag}#{cursor_flag}#{wrap_flag}";
const PANIC_VARIABLE: &str = "HASHLIFE_TEST_PANIC";

struct Terminal {
    folder: Folder,
}

impl Terminal {
    fn open(arguments: &str) -> Option<Terminal> {
        Terminal::run(Folder::new(), &format!("exec '{BINARY}' {arguments}"))
    }

    fn run(folder: Folder, program: &str) -> Option<Terminal> {
        installed("tmux").then_some(())?;
        folder.write("session.sh", SESSION);
        let terminal = Terminal { folder };
        let mut tmux = terminal.command();
        tmux.args("new-session -d -x 80 -y 24 sh session.sh".split(' '));
        succeeded(tmux.env("PROGRAM", program).output().unwrap());
        Some(terminal)
    }

    /// A client of this test's own server.
    fn command(&self) -> Command {
        let mut command = self.folder.program("tmux");
        command.args(["-u", "-f", "/dev/null", "-S", "socket"]);
        for variable in ["HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"] {
            command.env(variable, self.folder.path("home"));
        }
        command.env_remove("TMUX").env_remove("NO_COLOR");
        command
    }

    fn tmux<'a>(&self, arguments: impl IntoIterator<Item = &'a str>) -> String {
        succeeded(self.command().args(arguments).output().unwrap())
    }

    fn keys(&self, keys: &str) {
        self.tmux(["send-keys", "--"].into_iter().chain(keys.split(' ')));
    }

    fn ask(&self, format: &str) -> String {
        self.tmux(["display-message", "-p", format]).trim().into()
    }

    #[track_caller]
    fn wait_until(&self, what: &str, condition: impl Fn(&str) -> bool) -> String {
        let mut screen = String::new();
        wait_until(what, || {
            let now = self.tmux(["capture-pane", "-p"]);
            if now != screen {
                println!("{now}");
            }
            screen = now;
            condition(&screen)
        });
        screen
    }

    #[track_caller]
    fn wait_for(&self, text: &str) -> String {
        self.wait_until(text, |screen| screen.contains(text))
    }

    fn signal(&self, name: &str) -> bool {
        let kill = format!("kill -s {name} {}", self.folder.read("pid"));
        self.folder
            .program("sh")
            .args(["-c", &kill])
            .output()
            .unwrap()
            .status
            .success()
    }

    /// Waits for the exit, and returns the screen that it leaves.
    #[track_caller]
    fn is_restored_with(&self, status: i32) -> String {
        let screen = self.wait_for("the prompt");
        assert_eq!(self.folder.read("code").trim(), status.to_string());
        assert_eq!(self.folder.read("after"), self.folder.read("before"));
        assert_eq!(self.ask(MODES), "0011");
        assert!(!screen.contains("Population"));
        screen
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.command().arg("kill-server").output();
    }
}

/// Half blocks as rows of `O` and `.`, cut down to what is lit.
fn pixels(screen: &str) -> Vec<String> {
    let half = |line: &str, lit: char| -> String {
        line.chars()
            .map(|c| if c == '█' || c == lit { 'O' } else { '.' })
            .collect()
    };
    let rows = screen
        .lines()
        .flat_map(|line| [half(line, '▀'), half(line, '▄')]);
    let rows: Vec<_> = rows.filter(|row| row.contains('O')).collect();
    let left = rows
        .iter()
        .filter_map(|row| row.find('O'))
        .min()
        .unwrap_or(0);
    rows.iter()
        .map(|row| row[left..].trim_end_matches('.').into())
        .collect()
}

#[test]
fn the_windows_keys_step_zoom_and_pan_the_cells_on_the_screen() {
    let Some(terminal) = Terminal::open("term glider") else {
        return;
    };
    terminal.wait_for("Population 5");
    terminal.keys("1");
    terminal.wait_until("a glider", |screen| pixels(screen) == [".O", "..O", "OOO"]);
    terminal.keys("n");
    terminal.wait_until("its next phase", |screen| {
        pixels(screen) == ["O.O", ".OO", ".O"]
    });
    terminal.keys(&["Left"; 12].join(" "));
    terminal.wait_until("no cells", |screen| pixels(screen).is_empty());
    terminal.keys("f w 1");
    terminal.wait_until("five braille dots", |screen| {
        let braille = screen
            .chars()
            .filter(|c| ('\u{2800}'..='\u{28ff}').contains(c));
        braille.map(|c| (c as u8).count_ones()).sum::<u32>() == 5
    });
    terminal.keys("u Escape g 2 ^ 9 9 Enter");
    terminal.wait_for("2^99");
}

#[test]
fn a_run_gives_notice_of_extinction_and_of_a_cycle() {
    let Some(terminal) = Terminal::open("term diehard") else {
        return;
    };
    terminal.wait_for("Population 7");
    terminal.keys("+ + + + Space");
    terminal.wait_for("died out");
    terminal.keys("b p u l s a r Enter");
    terminal.wait_for("Population 48");
    terminal.keys("Space");
    terminal.wait_for("repeats every");
    terminal.keys("i");
    terminal.wait_for("Oscillator of period 3");
}

#[test]
fn cells_are_drawn_by_key_by_mouse_by_paste_and_at_random() {
    let Some(terminal) = Terminal::open("term block") else {
        return;
    };
    terminal.wait_for("Population 4");
    terminal.keys("2 C-a BSpace C-k");
    terminal.wait_for("Population 0");
    terminal.keys("o S-Right o S-Down o");
    terminal.wait_for("Population 3");
    // A drag over ten columns, which are five cells.
    terminal.tmux([
        "send-keys",
        "-l",
        "\x1b[<0;11;3M\x1b[<32;20;3M\x1b[<0;20;3m",
    ]);
    terminal.wait_for("Population 8");
    terminal.tmux(["set-buffer", GLIDER]);
    terminal.tmux(["paste-buffer", "-p"]);
    terminal.tmux(["send-keys", "-l", "\x1b[<35;60;18M"]);
    terminal.wait_for("pastes");
    terminal.keys("Enter");
    terminal.wait_for("Population 13");
    terminal.keys("r");
    terminal.wait_until("a soup", |screen| {
        pixels(screen).concat().matches('O').count() > 200
    });
    terminal.keys("C-z q");
    terminal.wait_for("not saved");
    terminal.keys("s C-a");
    terminal.tmux(["send-keys", "-l", "drawn.rle\r"]);
    terminal.is_restored_with(0);
    assert_eq!(terminal.folder.json("info drawn.rle")["population"], "13");
}

#[test]
fn a_pattern_is_built_from_the_browser_in_a_second_tab() {
    let Some(terminal) = Terminal::open("term block") else {
        return;
    };
    terminal.wait_for("Population 4");
    terminal.keys("C-t");
    terminal.wait_for("[2/2] untitled");
    terminal.keys("1 b g l i d e r");
    terminal.wait_for("[Glider]");
    terminal.keys("C-v n C-Right");
    terminal.wait_for("3 × 3 at 0, 0, +1 gen");
    terminal.keys("Enter j");
    terminal.wait_for("3 × 3, 5 cells");
    // A rectangle, from corner to corner.
    terminal.keys("Escape");
    terminal.wait_until("no selection", |screen| !screen.contains("selected"));
    terminal.keys("2 D S-Up S-Up S-Up S-Up o S-Up S-Up S-Left S-Left o");
    terminal.wait_for("Population 13");
    terminal.keys("PPage");
    terminal.wait_for("[1/2] block");
}

#[test]
fn the_picture_follows_a_resize_to_any_size() {
    let Some(terminal) = Terminal::open("term pulsar") else {
        return;
    };
    terminal.wait_for("Population 48");
    for (columns, rows) in [(120, 40), (1, 1), (7, 3), (50, 12)] {
        terminal.tmux(format!("resize-window -x {columns} -y {rows}").split(' '));
        terminal.keys("? Down");
        if rows > 3 {
            terminal.wait_until("the status on the last line but one", |screen| {
                screen.contains("Keys")
                    && screen
                        .lines()
                        .nth(rows - 2)
                        .is_some_and(|line| line.contains("48"))
            });
        }
        terminal.keys("?");
    }
    terminal.keys("q");
    terminal.is_restored_with(0);
}

#[test]
fn the_terminal_is_restored_after_a_key_or_a_signal_even_in_a_long_step() {
    for exit in ["q", "C-q", "C-c", "INT", "TERM", "HUP", "QUIT"] {
        let Some(terminal) = Terminal::open("term gosper-gun --rule B2/S --threads 1") else {
            return;
        };
        terminal.wait_for("Population");
        assert_eq!(terminal.ask(MODES), "1100");
        if matches!(exit, "q" | "TERM") {
            terminal.keys("g 1 e 9 Enter");
            terminal.wait_for("Stepping");
        }
        if exit.ends_with(char::is_lowercase) {
            terminal.keys(exit);
        } else {
            assert!(terminal.signal(exit));
        }
        let screen = terminal.is_restored_with(if exit.ends_with('q') { 0 } else { 130 });
        assert!(screen.starts_with("the old screen\nthe prompt"), "{exit}");
    }
}

/// The test runs itself in the terminal, where the variable makes it the program that panics.
#[test]
fn a_panic_restores_the_terminal_and_its_message_stays() {
    if std::env::var_os(PANIC_VARIABLE).is_some() {
        let options = ReadOptions::default();
        let pattern = Pattern::from_bytes(GLIDER.as_bytes(), "glider", &options).unwrap();
        let launch = Launch::new(pattern, "glider", &options);
        return run_terminal(launch, Glyphs::default(), || panic!("on purpose")).unwrap();
    }
    let this = std::env::current_exe().unwrap();
    let program = format!(
        "RUST_BACKTRACE=0 {PANIC_VARIABLE}=1 exec '{}' --nocapture a_panic_restores",
        this.display()
    );
    let Some(terminal) = Terminal::run(Folder::new(), &program) else {
        return;
    };
    assert!(terminal.is_restored_with(101).contains("\non purpose"));
}

#[test]
fn edits_outlive_a_dropped_connection() {
    let Some(terminal) = Terminal::open("term block") else {
        return;
    };
    terminal.wait_for("Population 4");
    terminal.keys("o");
    terminal.wait_for("Population 3");
    // Closes the pseudo-terminal, and opens another.
    terminal.tmux(["respawn-pane", "-k", "sleep 600"]);
    wait_until("the exit", || !terminal.signal("0"));
    terminal.tmux(["respawn-pane", "-k", "sh session.sh"]);
    terminal.wait_for("Recover your edits?");
    terminal.keys("r");
    terminal.wait_for("Population 3");
}

#[test]
fn the_autosave_and_the_settings_of_the_first_release_are_taken_up() {
    let folder = Folder::new();
    let old = |name| std::fs::read_to_string(fixture(name)).unwrap();
    std::fs::create_dir_all(folder.path("home/hashlife/autosave")).unwrap();
    folder.write("home/hashlife/autosave/1-1.mc", old("viewer/autosave.mc"));
    folder.write("home/hashlife/autosave/1-1.lock", "");
    folder.write("home/hashlife/settings.toml", old("viewer/settings.toml"));
    let Some(terminal) = Terminal::run(folder, &format!("exec '{BINARY}' term block")) else {
        return;
    };
    terminal.wait_for("Recover your edits?");
    terminal.keys("r");
    terminal.wait_until("the edited pulsar", |screen| {
        screen.contains("Population 49") && screen.contains("B36/S23")
    });
    // The theme was light, so switching it makes it dark.
    terminal.keys("T");
    wait_until("the settings", || {
        terminal.folder.read("home/hashlife/settings.toml") == "theme = \"dark\"\nages = true\n"
    });
}

#[test]
fn a_files_name_and_comments_stay_text() {
    let folder = Folder::new();
    let code = "\x1b]2;taken\x07\x1b[?1049l\u{9b}2J";
    folder.write(
        &format!("a{code}.rle"),
        format!("#N {code}name\n#C {code}comment\n{GLIDER}"),
    );
    let Some(terminal) = Terminal::run(folder, &format!("exec '{BINARY}' term a*.rle")) else {
        return;
    };
    terminal.wait_for("Population 5");
    terminal.keys("I");
    terminal.wait_for("2Jcomment");
    assert_ne!(terminal.ask("#{pane_title}"), "taken");
    assert_eq!(terminal.ask(MODES), "1100");
}

#[test]
fn with_no_display_the_plain_command_opens_the_terminal_even_on_a_piped_pattern() {
    for (program, shown) in [
        ("", "breeder"),
        ("convert pulsar - | \"$H\" -", "Population 48"),
    ] {
        let program = format!("H='{BINARY}'; \"$H\" {program}");
        let Some(terminal) = Terminal::run(Folder::new(), &program) else {
            return;
        };
        terminal.wait_for(shown);
        terminal.keys("q");
        terminal.is_restored_with(0);
    }
    assert!(
        Folder::new()
            .fails("term glider", 1)
            .contains("not a terminal")
    );
}
