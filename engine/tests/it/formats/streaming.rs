//! Files that are larger than the window that they are read through.

use std::io::{self, Read, Write};

use hashlife_engine::{
    Config, Control, Error, Format, FormatError, Metadata, Pattern, ReadOptions, Rect, Snapshot,
    Universe,
};

use super::{read, refused, written};

fn soup(rule: &str, side: u32) -> Snapshot {
    let mut universe = Universe::new(rule.parse().unwrap(), &Config::default()).unwrap();
    universe
        .fill_random(&Rect::new(0, 0, side, side), 0.4, 1)
        .unwrap();
    universe.advance(2u8).unwrap();
    universe.snapshot()
}

fn is_cancelled<T>(outcome: Result<T, FormatError>) -> bool {
    matches!(
        outcome,
        Err(FormatError::Engine {
            cause: Error::Cancelled,
            ..
        })
    )
}

#[test]
fn cells_and_line_numbers_hold_wherever_the_window_ends() {
    for (soup, format) in [
        (soup("B3/S23", 900), Format::Rle),
        (soup("B3/S23", 900), Format::Macrocell),
        (soup("23/2/4", 350), Format::Macrocell),
        (soup("B3/S23", 700), Format::Life106),
    ] {
        let text = written(&soup, format);
        for end in ["\n", "\r", "\r\n", "\r\r\n", " \n> "] {
            assert!(
                read(text.replace('\n', end)).same_cells(&soup),
                "{format} {end:?}"
            );
            let last = text.trim_end().rfind('\n').unwrap();
            let broken = format!("{}\n?", &text[..last]).replace('\n', end);
            refused(broken, &format!("line {}: found '?'", text.lines().count()));
        }
    }
}

#[test]
fn a_stream_many_times_the_memory_limit_loads() {
    let mut options = ReadOptions::default();
    options.config = Config::default().memory(4 << 20);
    let population = |text: String| {
        let pattern = Pattern::from_reader(text.as_bytes(), "pipe", &options);
        pattern.map(|pattern| pattern.universe.snapshot().population().clone())
    };
    let row = "3o5b".repeat(64);
    let rle = format!("x = 0, y = 0\n{}!", format!("{row}$").repeat(1 << 16));
    assert_eq!(population(rle).unwrap(), (3u32 << 22).into());
    let leaves = format!("{}\n", "********$".repeat(8)).repeat(1 << 18);
    assert_eq!(
        population(format!("[M2]\n{leaves}4 1 0 0 0\n")).unwrap(),
        64u8.into()
    );
    // What has to be held whole is refused: one row of leaves, or the text of a picture.
    for text in [
        format!("{}!", row.repeat(1 << 16)),
        format!("{}\n", ".".repeat(999)).repeat(1 << 14),
    ] {
        assert!(
            population(text)
                .unwrap_err()
                .to_string()
                .contains("memory limit")
        );
    }
}

/// Passes bytes through, and cancels the control once so many are gone.
struct Cancelling<'a> {
    text: &'a [u8],
    control: &'a Control,
    left: isize,
}

impl Cancelling<'_> {
    fn count(&mut self, bytes: usize) -> usize {
        self.left -= bytes as isize;
        if self.left < 0 {
            self.control.cancel();
        }
        bytes
    }
}

impl Read for Cancelling<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.text.read(buffer).map(|bytes| self.count(bytes))
    }
}

impl Write for Cancelling<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Ok(self.count(bytes.len()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn loading_and_saving_stop_within_a_buffer_of_being_cancelled_and_report_progress() {
    let soup = soup("B3/S23", 1500);
    for format in [
        Format::Rle,
        Format::Macrocell,
        Format::Plaintext,
        Format::Life105,
    ] {
        let text = written(&soup, format);
        let (text, left) = (text.as_bytes(), text.len() as isize * 3 / 4);
        let options = ReadOptions::default();

        let control = &Control::default();
        let mut input = Cancelling {
            text,
            control,
            left,
        };
        assert!(is_cancelled(
            control.scope(|| Pattern::from_reader(&mut input, "", &options))
        ));
        assert!(input.left > -(256 << 10));

        let control = &Control::default();
        let mut output = Cancelling {
            text,
            control,
            left,
        };
        assert!(is_cancelled(control.scope(|| soup.write(
            &mut output,
            format,
            &Metadata::default()
        ))));
        assert!(output.left > -(256 << 10));
        assert!(
            (0.4..1.0).contains(&control.progress()),
            "{format} {}",
            control.progress()
        );

        let control = &Control::default();
        let broken = [&text[..left as usize], b"\n?\n", &text[left as usize..]].concat();
        assert!(
            control
                .scope(|| Pattern::from_bytes(&broken, "", &options))
                .is_err()
        );
        assert!(
            (0.6..0.8).contains(&control.progress()),
            "{format} {}",
            control.progress()
        );
    }
}

#[test]
fn a_cancelled_save_spares_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (path, control) = (folder.path().join("old.rle.gz"), Control::default());
    std::fs::write(&path, "old").unwrap();
    control.cancel();
    let blinker = read("3o!");
    assert!(is_cancelled(control.scope(|| blinker.save(
        &path,
        None,
        &Metadata::default()
    ))));
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
