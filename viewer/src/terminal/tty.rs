//! Taking the terminal over, and giving it back as it was.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};
use std::{panic, thread};

use crossterm::event::{self, Event};
use crossterm::{cursor, execute, style, terminal};

use super::paste;

/// The most columns or rows that are used, whatever size the terminal claims.
const MAX_TERMINAL_SIDE: u16 = 2048;
/// How long the reading thread may outlive the explorer.
const READER_PATIENCE: Duration = Duration::from_millis(100);

/// The terminal in raw mode, on its alternate screen. Dropping it, or a panic on any thread,
/// restores it.
pub(super) struct Tty {
    taken: Arc<AtomicBool>,
    events: Receiver<io::Result<Vec<Event>>>,
}

impl Tty {
    pub fn open() -> io::Result<Tty> {
        if !io::stdout().is_terminal() {
            return Err(io::Error::other(
                "standard output is not a terminal; `hashlife render PATTERN --out -` prints cells as text",
            ));
        }
        if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return Err(io::Error::other(
                "this terminal cannot move its cursor (TERM is \"dumb\")",
            ));
        }
        terminal::enable_raw_mode()?;
        let (sender, events) = mpsc::channel();
        let tty = Tty {
            taken: Arc::new(true.into()),
            events,
        };

        // A message printed on the alternate screen would vanish with it.
        let (taken, print_message) = (Arc::downgrade(&tty.taken), panic::take_hook());
        panic::set_hook(Box::new(move |info| {
            taken.upgrade().inspect(|taken| restore(taken));
            print_message(info);
        }));
        let screen = (
            terminal::EnterAlternateScreen,
            terminal::DisableLineWrap,
            cursor::Hide,
        );
        execute!(
            io::stdout(),
            screen.0,
            screen.1,
            screen.2,
            event::EnableMouseCapture
        )?;
        // Not every console has this; there a paste arrives as keys.
        let _ = execute!(io::stdout(), event::EnableBracketedPaste);

        // Crossterm never returns from reading a terminal that has hung up, so it gets a thread.
        // The first poll starts its watch for resizes, which must come before the size is read.
        event::poll(Duration::ZERO)?;
        let taken = Arc::downgrade(&tty.taken);
        thread::Builder::new()
            .name("terminal input".into())
            .spawn(move || forward_events(&taken, &sender))?;
        Ok(tty)
    }

    /// Columns and rows. A serial line may not know its own.
    pub fn size(&self) -> (u16, u16) {
        usable(
            terminal::size()
                .ok()
                .filter(|&(columns, rows)| columns > 0 && rows > 0)
                .unwrap_or((80, 24)),
        )
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        let mut out = io::stdout().lock();
        if !self.taken.load(Ordering::SeqCst) {
            return Err(io::Error::other("the explorer stopped unexpectedly"));
        }
        out.write_all(bytes).and_then(|()| out.flush())
    }

    /// Waits until `due` for an event, and returns it with all that are queued behind it.
    pub fn events(&self, due: Instant) -> io::Result<Vec<Event>> {
        match self
            .events
            .recv_timeout(due.saturating_duration_since(Instant::now()))
        {
            Ok(first) => {
                let bursts = [first].into_iter().chain(self.events.try_iter());
                Ok(bursts.collect::<io::Result<Vec<_>>>()?.concat())
            }
            Err(RecvTimeoutError::Timeout) => Ok(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => {
                Err(io::Error::other("cannot read the terminal"))
            }
        }
    }
}

impl Drop for Tty {
    fn drop(&mut self) {
        restore(&self.taken);
    }
}

/// Sends the terminal's events on, for as long as it is taken and can be read.
fn forward_events(taken: &Weak<AtomicBool>, sender: &Sender<io::Result<Vec<Event>>>) {
    while taken.strong_count() > 0 {
        let events = read_burst();
        let idle = events.as_ref().is_ok_and(Vec::is_empty);
        if !idle && (events.is_err() | sender.send(events).is_err()) {
            break;
        }
    }
}

/// The next event, if one comes soon. On Windows, with all the text that follows it at once.
fn read_burst() -> io::Result<Vec<Event>> {
    let (mut burst, mut more) = (Vec::new(), event::poll(READER_PATIENCE)?);
    let mut pasting = false;
    while more {
        burst.push(event::read()?);
        if !cfg!(windows) || burst.last().and_then(paste::typed).is_none() {
            break;
        }
        pasting = pasting || paste::is_paste(&burst);
        more = follows(if pasting {
            paste::LONGEST_STALL
        } else {
            paste::PASTE_GAP
        })?;
    }
    Ok(paste::gather(burst))
}

/// Whether an event comes within `gap`. Crossterm drops the modifiers' own presses and releases,
/// and on a busy machine that may use the time up, so it gets a further look for each of them.
fn follows(gap: Duration) -> io::Result<bool> {
    for wait in [gap].into_iter().chain([Duration::ZERO; 4]) {
        if event::poll(wait)? {
            return Ok(true);
        }
    }
    Ok(false)
}

pub(super) fn usable((columns, rows): (u16, u16)) -> (u16, u16) {
    (
        columns.clamp(1, MAX_TERMINAL_SIDE),
        rows.clamp(1, MAX_TERMINAL_SIDE),
    )
}

/// Errors are ignored: they mean that the terminal is gone.
fn restore(taken: &AtomicBool) {
    let mut out = io::stdout().lock();
    if taken.swap(false, Ordering::SeqCst) {
        let _ = execute!(out, event::DisableBracketedPaste);
        let _ = execute!(
            out,
            event::DisableMouseCapture,
            style::ResetColor,
            terminal::EnableLineWrap
        );
        let _ = execute!(out, terminal::LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
    }
}
