//! The explorer joined to the page: its input, its orders, and what the page is told.
//!
//! A *call* is an input that the page awaits an answer to. After each edit the page is given a file
//! of the pattern to *keep*, from which it can start again after a reload or a crash.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::time::Duration;

use hashlife_engine::{
    Budget, Config, Control, FormatError, Metadata, Pattern, ReadOptions, Snapshot, parse_count,
};
use hashlife_explorer::protocol::{Command, Frame, Gesture, Outcome, Reply, Source};
use hashlife_explorer::queue::{Finished, Gauge, Job, Queue};
use hashlife_explorer::{
    Action, Bookmark, Button, Explorer, Failure, Group, Pointer, Request, Setup, Workspace,
};
use hashlife_picture::Theme;

use crate::canvas::Canvas;
use crate::controls::{self, Controls, Panel, Panels};
use crate::host::Browser;
use crate::messages::{Event, Input, Options, Place};
use crate::{keys, now};

/// What a page has no use or no means for.
const ABSENT: &[Action] = {
    use Action::*;
    &[
        RunScript,
        Recent,
        Record,
        RecordWindow,
        Film,
        NewTab,
        NextTab,
        PreviousTab,
        SideBySide,
        Link,
        CloseTab,
        Quit,
        KeepRule,
        AddBookmark,
        Bookmarks,
        Graph,
        Minimap,
        LargerControls,
        SmallerControls,
        Menu,
    ]
};
/// The file that the page keeps, or puts into a link.
const PACKED: &str = "packed.mc.gz";
/// After writing a file to keep, an idle session waits this many times as long as that took before
/// it writes another. Less would lose fewer edits, and slow the editing of a large pattern.
const REST_SHARE: u32 = 10;
/// For the pictures of the built-in patterns. A job may be using the explorer's own store meanwhile.
const GALLERY_BYTES: u64 = 64 << 20;

pub enum Task {
    Order(Job),
    Write(Writing),
}

pub struct Writing {
    pub path: PathBuf,
    pub cells: Snapshot,
    pub metadata: Metadata,
    pub purpose: Purpose,
    pub control: Control,
}

pub enum Purpose {
    Keep,
    Link(Option<Place>),
    Call(u32),
}

/// A call of the page's that waits for the reply to an order.
struct Call {
    id: u32,
    gesture: Gesture,
    then: Sequel,
}

/// What is done once a call has succeeded.
#[derive(Default)]
struct Sequel {
    pauses: bool,
    goes_to: Option<Bookmark>,
}

pub struct Session {
    explorer: Explorer,
    queue: Queue,
    gauge: Gauge,
    calls: Vec<Call>,
    /// Files that wait to be written, after the orders that have been given.
    writings: VecDeque<(PathBuf, Purpose)>,
    /// Cancels the file that is being written, unless that is for keeping.
    writing: Control,
    keeping: Keeping,
    canvas: Canvas,
    /// The pixels in a CSS pixel.
    scale: f64,
    is_painted: bool,
    panels: Panels,
    panel: Option<Panel>,
}

/// The edits that the page is given to keep.
struct Keeping {
    /// The latest edits whose file has been started, and the latest that the page has been given.
    begun: Revisions,
    handed_over: Revisions,
    rests_until: Duration,
}

/// The revision of the last edit, and that of the notes.
type Revisions = [u64; 2];

fn revisions(frame: &Frame) -> Revisions {
    [frame.last_revision, frame.notes.revision]
}

impl Session {
    pub fn start(options: Options) -> Result<(Session, Workspace), FormatError> {
        let mut reading = ReadOptions::default();
        reading.config = Config::default().budget(&Budget::new(u64::from(options.mebibytes) << 20));
        let mut setup = Setup::new(
            Pattern::from_bytes(b"x = 0, y = 0\n!", "", &reading)?,
            "untitled",
        );
        setup.keymap = keys::keymap();
        // Only a viewer that has the address to itself makes links.
        let link = (!options.is_page).then_some(Action::CopyLink);
        setup.absent = Vec::from_iter(ABSENT.iter().copied().chain(link)).leak();
        setup.delegated = &[Action::Open, Action::Paste, Action::OpenClipboard];
        setup.seed = now().as_nanos() as u64;
        let (mut explorer, workspace) = setup.start().expect("an empty pattern fits");
        if !options.draws {
            explorer.perform(Action::MoveTool);
        }
        controls::commands(&explorer).emit();
        let session = Session {
            keeping: Keeping {
                begun: revisions(explorer.frame()),
                handed_over: revisions(explorer.frame()),
                rests_until: Duration::ZERO,
            },
            writing: Control::default(),
            explorer,
            queue: Queue::default(),
            gauge: Gauge::default(),
            calls: Vec::new(),
            writings: VecDeque::new(),
            canvas: Canvas::default(),
            scale: 1.0,
            is_painted: false,
            panels: Panels::default(),
            panel: None,
        };
        Ok((session, workspace))
    }

    pub fn take(&mut self, input: Input, bytes: Vec<u8>) {
        let explorer = &mut self.explorer;
        if matches!(&input, Input::Key { key, .. } if key == "Escape")
            || matches!(&input, Input::Perform { action } if action == Action::Stop.entry().name)
        {
            self.writing.cancel();
        }
        match input {
            Input::Resize {
                width,
                height,
                scale,
            } => {
                explorer.resize(width, height);
                self.scale = scale;
                self.is_painted = false;
            }
            Input::Theme { is_dark } => {
                explorer.set_theme(if is_dark { Theme::Dark } else { Theme::Light })
            }
            Input::Key { key, ctrl, shift } => {
                if let Some(key) = keys::key(&key, ctrl, shift) {
                    explorer.press(key);
                }
            }
            Input::Perform { action } => {
                if let Some(action) = Action::named(&action) {
                    explorer.perform(action);
                }
            }
            Input::Menu { group } => explorer.open_menu(Group::MENUS[group]),
            Input::Move { x, y, shift } => {
                explorer.pointer(Pointer::Shift(shift));
                explorer.pointer(Pointer::Move(x, y));
            }
            Input::Leave => explorer.pointer(Pointer::Leave),
            Input::Button { button, is_down } => {
                if let Some(&button) =
                    [Button::Left, Button::Middle, Button::Right].get(usize::from(button))
                {
                    explorer.pointer(if is_down {
                        Pointer::Press(button)
                    } else {
                        Pointer::Release(button)
                    });
                }
            }
            Input::Wheel { notches } => explorer.pointer(Pointer::Wheel(notches)),
            Input::Pinch {
                x,
                y,
                dx,
                dy,
                doublings,
            } => {
                explorer.pan(-dx, -dy);
                explorer.zoom_by(doublings, (x, y));
            }
            Input::Scrub { position, is_first } => explorer.scrub(position, is_first),
            Input::Pen { state } => explorer.set_pen(state),
            Input::Choose { index } => explorer.choose(index),
            Input::Text { field, text } => explorer.set_text(field, &text),
            Input::Paste { action, text } => {
                text.into_iter().for_each(Browser::set_clipboard);
                match Action::named(&action) {
                    Some(Action::OpenClipboard) => explorer.open(Source::Clipboard, None),
                    _ => explorer.pick_up(Source::Clipboard),
                }
            }
            Input::Say {
                text,
                is_error: true,
            } => explorer.complain(text),
            Input::Say { text, .. } => explorer.say(text),
            Input::File { name, opens } => {
                Browser::add_file(name.as_ref(), bytes);
                if opens {
                    explorer.open(Source::File(name.into()), None);
                }
            }
            Input::Load {
                call,
                name,
                place,
                is_unsaved,
                may_start,
            } => {
                self.load(call, name, bytes, is_unsaved);
                let then = Sequel {
                    pauses: !may_start,
                    goes_to: place.as_ref().and_then(Place::bookmark),
                };
                self.await_reply(call, then);
            }
            Input::Offer { name, age } => {
                Browser::add_file(PACKED.as_ref(), bytes);
                explorer.offer_recovery(vec![recovered(name, PACKED.into())], &age);
            }
            Input::Advance { call, generations } => match parse_count(&generations) {
                Ok(step) => {
                    explorer.advance_by(step);
                    self.await_reply(call, Sequel::default());
                }
                Err(error) => self.answer(call, Some(error.to_string()), &[]),
            },
            Input::Write { call, name } => {
                self.writings.push_back((name.into(), Purpose::Call(call)))
            }
        }
        self.exchange();
        self.report_panel();
    }

    pub fn tick(&mut self) -> bool {
        self.explorer.tick(now());
        self.exchange();
        let has_changed = self.explorer.take_changed();
        if self.gauge.update(self.queue.current(now()), &self.explorer) || has_changed {
            self.report();
        }
        has_changed || !self.is_painted
    }

    pub fn paint(&mut self) -> String {
        self.is_painted = true;
        serde_json::to_string(&self.canvas.paint(&self.explorer, self.scale))
            .expect("it has no map")
    }

    /// Edits are kept before any step is taken, since that may be long.
    pub fn next_task(&mut self) -> Option<Task> {
        let frame = self.explorer.frame();
        let job = self.queue.current(now()).map(|(job, _)| job);
        let is_editing = job.is_some_and(|job| {
            matches!(job.order.command, Command::Edit(_) | Command::Open { .. })
        });
        let is_due = job.is_some() || now() >= self.keeping.rests_until;
        let (path, purpose) = if revisions(frame) != self.keeping.begun && is_due && !is_editing {
            self.keeping.begun = revisions(frame);
            (PACKED.into(), Purpose::Keep)
        } else if let Some(job) = job {
            return Some(Task::Order(job.clone()));
        } else {
            self.writings.pop_front()?
        };
        // A link holds the last edit if the present follows from it, since that is usually smaller.
        let has_grown = frame.last_edit.generation() <= frame.snapshot.generation();
        let cells = match purpose {
            Purpose::Keep => &frame.last_edit,
            Purpose::Link(Some(_)) if has_grown => &frame.last_edit,
            Purpose::Link(_) | Purpose::Call(_) => &frame.snapshot,
        };
        self.writing = Control::default();
        let control = match purpose {
            Purpose::Keep => Control::default(),
            _ => self.writing.clone(),
        };
        Some(Task::Write(Writing {
            control,
            path,
            cells: cells.clone(),
            metadata: frame.notes.for_file(cells),
            purpose,
        }))
    }

    pub fn glimpse(&mut self, cells: &Snapshot) {
        self.explorer
            .glimpse(self.explorer.front_tab(), Some(cells.clone()));
    }

    /// Takes the reply to the first order.
    pub fn finish(&mut self, reply: Reply) {
        let opened = self
            .queue
            .current(now())
            .and_then(|(job, _)| match &job.order.command {
                Command::Open {
                    source: Source::File(path) | Source::Autosave { path, .. },
                    ..
                } => Browser::take_file(path),
                _ => None,
            });
        let was_offered = self.queue.current(now()).is_some_and(|(job, _)| {
            matches!(&job.order.command, Command::Open { source: Source::Autosave { path, .. }, .. } if path == PACKED)
        });
        let Finished::Reply(reply) = self.queue.finish(reply, now()) else {
            return self.explorer.glimpse(self.explorer.front_tab(), None);
        };
        let call = self
            .calls
            .extract_if(.., |call| call.gesture == reply.gesture)
            .next();
        let error = match &reply.outcome {
            Outcome::Failed(reason) => Some(reason.clone()),
            Outcome::Cancelled => Some("It was stopped".into()),
            _ => None,
        };
        self.explorer.receive(*reply);
        // A file that needs no other is kept as it came, which spares writing a giant anew.
        let frame = self.explorer.frame();
        if let Some(bytes) =
            opened.filter(|_| error.is_none() && !frame.snapshot.rule().is_embedded())
        {
            self.keeping.begun = revisions(frame);
            self.keeping.handed_over = revisions(frame);
            Event::Keep {
                name: frame.name.clone(),
            }
            .emit_with(&bytes);
        }
        if was_offered && error.is_none() {
            Event::DiscardOffer.emit();
        }
        if let Some(Call { id, then, .. }) = call {
            if then.pauses && error.is_none() && self.explorer.is_on(Action::Run) {
                self.explorer.perform(Action::Run);
            }
            let goes_on = then.goes_to.is_some() && error.is_none();
            if let Some(place) = then.goes_to.filter(|_| goes_on) {
                self.explorer.visit(place);
            }
            // The call lasts until the place's generation has been reached.
            match self.exchange().filter(|_| goes_on) {
                Some(gesture) => self.calls.push(Call {
                    id,
                    gesture,
                    then: Sequel::default(),
                }),
                None => self.answer(id, error, &[]),
            }
        }
        self.exchange();
        self.report_panel();
    }

    pub fn written(&mut self, purpose: Purpose, bytes: Result<Vec<u8>, Failure>, taken: Duration) {
        let name = self.explorer.frame().name.clone();
        match (purpose, bytes) {
            (Purpose::Keep, Ok(bytes)) => {
                self.keeping.rests_until = now() + taken * REST_SHARE;
                self.keeping.handed_over = self.keeping.begun;
                Event::Keep { name }.emit_with(&bytes);
                self.report();
            }
            (Purpose::Link(place), Ok(bytes)) => Event::Link { name, place }.emit_with(&bytes),
            (Purpose::Call(id), Ok(bytes)) => self.answer(id, None, &bytes),
            (Purpose::Call(id), Err(error)) => self.answer(id, Some(error.to_string()), &[]),
            (Purpose::Keep, Err(error)) => self
                .explorer
                .complain(format!("Your edits would not survive a reload: {error}")),
            (Purpose::Link(_), Err(error)) => self.explorer.complain(error.to_string()),
        }
    }

    fn load(&mut self, call: u32, name: String, bytes: Vec<u8>, is_unsaved: bool) {
        // A folder for each call keeps two files of one name apart. A name has no folders of its own.
        let path = Path::new(&call.to_string()).join(name.replace('/', "\u{2215}"));
        let source = match hashlife_patterns::find(&name).filter(|_| bytes.is_empty()) {
            Some(builtin) => Source::Builtin(builtin.name),
            None if is_unsaved => recovered(name, path.clone()),
            None => Source::File(path.clone()),
        };
        if !matches!(source, Source::Builtin(_)) {
            Browser::add_pattern(&path, bytes);
        }
        self.explorer.replace(source);
    }

    /// Arranges for call `id` to be answered by the reply to the explorer's latest order.
    fn await_reply(&mut self, id: u32, then: Sequel) {
        let gesture = self.exchange().expect("an order has been given");
        self.calls.push(Call { id, gesture, then });
    }

    /// The page gets the state of the controls first, so that it has them when its call returns.
    fn answer(&mut self, call: u32, error: Option<String>, bytes: &[u8]) {
        self.report();
        Event::Done { call, error }.emit_with(bytes);
    }

    /// Serves the explorer's requests and queues its orders. Gives the gesture of the last of those.
    fn exchange(&mut self) -> Option<Gesture> {
        for request in self.explorer.take_requests() {
            self.serve(request);
        }
        let mut last = None;
        for order in self.explorer.take_orders() {
            last = Some(order.gesture);
            self.queue.push(order, now());
        }
        self.queue.make_way(now());
        last
    }

    fn serve(&mut self, request: Request) {
        let explorer = &mut self.explorer;
        match request {
            Request::Browse => {
                let mut options = ReadOptions::default();
                options.config = Config::default().budget(&Budget::new(GALLERY_BYTES));
                explorer.list_builtins(|rle| {
                    let pattern = Pattern::from_bytes(rle.as_bytes(), "", &options).ok()?;
                    pattern.universe.try_snapshot().ok()
                });
            }
            Request::Perform(Action::Open) => Event::ChooseFile.emit(),
            Request::Perform(action) => Event::ReadClipboard {
                action: action.entry().name,
            }
            .emit(),
            Request::ListRules => explorer.suggest_rules(&[], &Browser::rule_names()),
            Request::CopyLink => {
                let place = explorer.place().map(Place::of);
                self.writings
                    .push_back((PACKED.into(), Purpose::Link(place)));
            }
            Request::SavePicture => {
                let name = format!("{}.png", explorer.document().stem());
                Event::SavePicture { name }.emit();
            }
            Request::DiscardRecovery => Event::DiscardOffer.emit(),
            // The rest are about files and folders.
            _ => {}
        }
    }

    fn report(&mut self) {
        let frame = self.explorer.frame();
        // What is kept is the last edit, from which no earlier generation follows.
        let is_kept = revisions(frame) == self.keeping.handed_over
            && frame.last_edit.generation() <= frame.snapshot.generation();
        let controls = Controls::of(&self.explorer, self.gauge.progress(), is_kept).into();
        Event::Controls { controls }.emit();
    }

    fn report_panel(&mut self) {
        let panel = self.panels.read(&self.explorer);
        if panel != self.panel {
            self.panel.clone_from(&panel);
            Event::Panel { panel }.emit();
        }
    }
}

fn recovered(name: String, path: PathBuf) -> Source {
    Source::Autosave {
        name,
        path,
        rule_dirs: Vec::new(),
    }
}
