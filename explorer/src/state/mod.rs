//! The explorer's state, and what keys and the mouse do to it. There is no I/O here and no clock: a
//! front end feeds it input and the time, passes its orders to the workspace, and draws what it holds.
//!
//! Each part keeps its fields to itself, and knows nothing of [`Explorer`]:
//!
//! | Part | Holds |
//! |---|---|
//! | `tabs` | Which are in sight; for each `tab`, its `document`, its `view` and its `pace` |
//! | `tools` | The tool, the mouse's drag and the floating paste |
//! | `dialogs`, `notices` | The open panel; the message on show |
//! | `outbox` | The orders that await their replies |
//!
//! `Explorer` only joins them: `perform` for actions, `answers` for forms, `lists` for menus and
//! other choices, `driving` for what a program asks, `leaving` for unsaved edits,
//! `replies` for the workspace, and `reading` for what is drawn.

mod actions;
mod answers;
mod dialogs;
mod document;
mod driving;
mod keys;
mod leaving;
mod lists;
mod notices;
mod outbox;
mod pace;
mod perform;
mod preferences;
mod reading;
mod replies;
mod scripts;
mod tab;
mod tabs;
#[cfg(test)]
mod tests;
mod tools;
mod view;

use std::path::PathBuf;
use std::time::Duration;

use hashlife_engine::{BigUint, Point, Rule};

use crate::protocol::{Command, Edit, Frame, Gesture, Source, TabId};
pub use actions::{ACTIONS, Action, Group};
use dialogs::Dialogs;
pub use dialogs::{
    Dialog, Editor, Field, Form, List, ListKind, Listing, Question, Row, Rows, expand_home,
};
pub use keys::{Code, Key, Keymap};
use notices::Notices;
use outbox::{Outbox, Pending};
pub use pace::Pace;
pub use preferences::Preferences;
pub use reading::Pane;
use tab::Greeting;
use tabs::Tabs;
use tools::Tools;
pub use tools::{Button, Pointer, Tool};
pub use view::Bookmark;

/// Something that needs more than the explorer and the workspace have.
#[derive(Debug)]
pub enum Request {
    Browse,
    SavePicture,
    CopyLink,
    /// Carry out one of the actions in [`Setup::delegated`](crate::Setup::delegated).
    Perform(Action),
    /// Start or stop recording.
    Record {
        controls: bool,
    },
    /// Find what this answer to the "Open" form names, and call `open`.
    Locate(String, Box<Form>),
    DiscardRecovery,
    /// Find the bookmarks of this tab's document, and call `set_bookmarks`.
    LoadBookmarks(TabId),
    StoreBookmarks(TabId),
    /// Find the recent files, and call `list_recent`.
    ListRecent,
    /// Find the recent and the installed rules, and call `suggest_rules`.
    ListRules,
    /// Add this file, which has been opened or saved, to the recent ones.
    NoteFile(PathBuf),
    /// Add this rule to the recent ones.
    NoteRule(String),
    /// Put this rule's text where any pattern finds it.
    KeepRule(Rule),
    /// What the user has typed at a running script's prompt.
    AnswerScript(String),
}

/// The part of a [`Setup`](crate::Setup) that the explorer keeps.
pub(crate) struct Settings {
    pub preferences: Preferences,
    pub keymap: Keymap,
    pub absent: &'static [Action],
    pub delegated: &'static [Action],
    pub seed: u64,
    pub home: Option<PathBuf>,
}

/// All that is on show, and what input does to it.
pub struct Explorer {
    tabs: Tabs,
    tools: Tools,
    dialogs: Dialogs,
    notices: Notices,
    outbox: Outbox,
    requests: Vec<Request>,
    preferences: Preferences,
    keymap: Keymap,
    absent: &'static [Action],
    delegated: &'static [Action],
    /// The path of the last of Golly's scripts to be run, as it was typed.
    last_script: String,
    /// The pixel of the whole picture that the mouse is on.
    mouse: Option<(i32, i32)>,
    /// Whether the first keys to learn are still shown.
    hints: bool,
    /// The drag along the timeline, and where it has got to.
    scrub: Option<(Gesture, BigUint)>,
    seed: u64,
    home: Option<PathBuf>,
    now: Duration,
    changed: bool,
    finished: bool,
}

impl Explorer {
    /// An explorer that shows `frame` in a picture of `size` pixels.
    pub(crate) fn new(
        frame: Frame,
        warnings: Vec<String>,
        size: (u32, u32),
        settings: Settings,
    ) -> Explorer {
        let mut explorer = Explorer {
            tabs: Tabs::new(frame, size),
            tools: Tools::default(),
            dialogs: Dialogs::default(),
            notices: Notices::default(),
            outbox: Outbox::default(),
            requests: Vec::new(),
            preferences: settings.preferences,
            keymap: settings.keymap,
            absent: settings.absent,
            delegated: settings.delegated,
            last_script: String::new(),
            mouse: None,
            hints: true,
            scrub: None,
            seed: settings.seed,
            home: settings.home,
            now: Duration::ZERO,
            changed: true,
            finished: false,
        };
        explorer.note_opened(
            TabId::default(),
            Greeting {
                warnings,
                is_pasted: false,
            },
        );
        explorer.greet();
        explorer
    }

    pub fn press(&mut self, key: Key) {
        self.changed = true;
        if self.dialogs.open().is_some() {
            let response = self.dialogs.press(key);
            self.respond(response);
        } else if key.code == Code::Enter && self.tools.is_pasting() {
            self.tools.place_paste(self.tabs.front(), &mut self.outbox);
        } else if let Some(action) = self.keymap.action(key) {
            self.perform(action);
        }
    }

    pub fn pointer(&mut self, event: Pointer) {
        self.changed |= self.mouse.is_some() || matches!(event, Pointer::Move(..));
        let is_press_or_wheel = matches!(event, Pointer::Press(_) | Pointer::Wheel(_));
        match event {
            _ if is_press_or_wheel && self.dialogs.open().is_some() => return,
            Pointer::Move(x, y) => self.mouse = Some((x, y)),
            Pointer::Leave if !self.tools.is_dragging() => self.mouse = None,
            _ => {}
        }
        let (x, y) = self.mouse.unwrap_or((-1, -1));
        let front = self.tabs.front().id;
        let beside = (self.tabs.in_sight())
            .find(|(tab, area)| tab.id != front && area.contains(x, y) && !self.tools.is_dragging())
            .map(|(tab, area)| (tab.id, area.x));
        match (beside, event) {
            (None, Pointer::Move(..)) => self.use_tool(Pointer::Move(x - self.front_area().x, y)),
            (Some(_), Pointer::Move(..)) => self.use_tool(Pointer::Leave),
            // Linked tabs zoom as one, and a run need not stop for that.
            (Some((_, left)), Pointer::Wheel(_)) if self.tabs.is_linked() => {
                for event in [Pointer::Move(x - left, y), event, Pointer::Leave] {
                    self.use_tool(event);
                }
            }
            (Some((id, _)), _) if is_press_or_wheel => {
                self.show_tab(id);
                // The click that brings a tab to the front does nothing else.
                if matches!(event, Pointer::Wheel(_)) {
                    self.use_tool(event);
                }
            }
            _ => self.use_tool(event),
        }
    }

    /// Repeats the mouse's last move, since another tab may have come under it.
    fn point_again(&mut self) {
        if let Some((x, y)) = self.mouse {
            self.pointer(Pointer::Move(x, y));
        }
    }

    fn use_tool(&mut self, event: Pointer) {
        let remark = (self.tools).pointer(event, self.tabs.front_mut(), &mut self.outbox);
        remark.into_iter().for_each(|remark| self.say(remark));
    }

    /// Sets the size of the whole picture, in pixels.
    pub fn resize(&mut self, width: u32, height: u32) {
        if self.tabs.size() != (width.max(1), height.max(1)) {
            self.tabs.resize((width.max(1), height.max(1)));
            self.changed = true;
        }
    }

    /// Moves the clock on to `now`: glides, notices, and the next step of a run.
    pub fn tick(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        let tab = self.tabs.front_mut();
        let outbox = &mut self.outbox;
        self.changed |= tab.view.animate(elapsed);
        self.changed |= self.tools.tick(elapsed, tab, outbox);
        self.changed |= self.notices.age(elapsed);
        let is_stepping = outbox.awaits(tab.id, |it| it.is_step() || matches!(it, Command::Reset));
        if !self.keep_in_step() && !is_stepping {
            self.changed |= (self.tabs.front_mut()).run_on(now, elapsed, &mut self.outbox);
        }
    }

    /// Brings a linked tab to the front one's view and time. True while it is behind in time.
    fn keep_in_step(&mut self) -> bool {
        let was_waiting = self.tabs.link_waits_until().is_some();
        let is_behind = self.tabs.keep_in_step(&mut self.outbox);
        if let Some(generation) = self.tabs.link_waits_until().filter(|_| !was_waiting) {
            let generation = crate::words::count(generation);
            self.say(format!(
                "The linked tab waits at its start until this one is at generation {generation}"
            ));
        }
        is_behind
    }

    /// Reads the file of a tab's rule again.
    pub fn reload_rule(&mut self, tab: TabId) {
        self.outbox.send(tab, Command::ReloadRule);
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.notices.show(text.as_ref(), false);
        self.changed = true;
    }

    pub fn complain(&mut self, text: impl AsRef<str>) {
        self.notices.show(text.as_ref(), true);
        self.changed = true;
    }

    /// Brings a tab to the front. Only that one runs.
    pub fn show_tab(&mut self, id: TabId) {
        self.commit_typing();
        let tab = self.tabs.front_mut();
        if tab.id != id {
            tab.pause(&mut self.outbox);
            self.tools.let_go(tab);
            self.tabs.bring_forward(id);
            self.point_again();
            self.changed = true;
        }
        self.greet();
    }

    /// Lets a pattern float over the cells, to be pasted.
    pub fn pick_up(&mut self, source: Source) {
        self.tools.await_paste();
        self.send(Command::PickUp(source));
    }

    /// Centres the view on a cell, at a zoom or at the present one.
    pub fn look_at(&mut self, cell: Point, zoom: Option<f64>) {
        self.front_view().look_at(cell, zoom);
    }

    /// Centres the view on a cell of the minimap.
    pub fn drag_view_to(&mut self, cell: &Point) {
        self.front_view().drag_to(cell);
    }

    /// Moves the view right and down by a number of pixels, at once.
    pub fn pan(&mut self, dx: i32, dy: i32) {
        self.front_view().pan(dx, dy);
    }

    /// Ends any smooth zoom or pan at its goal.
    pub fn skip_glide(&mut self) {
        self.changed |= self.tabs.front_mut().view.arrive();
        self.keep_in_step();
    }

    pub fn set_bookmarks(&mut self, id: TabId, bookmarks: Vec<Bookmark>) {
        if let Some(tab) = self.tabs.get_mut(id) {
            tab.view.set_bookmarks(bookmarks);
            self.changed = true;
        }
    }

    pub fn set_step(&mut self, step: BigUint) {
        self.tabs.front_mut().take_over_pace().set_step(step);
        self.changed = true;
    }

    pub fn set_rate(&mut self, rate: u32) {
        self.tabs.front_mut().take_over_pace().set_rate(rate);
        self.changed = true;
    }

    /// Chooses the state to draw with.
    pub fn set_pen(&mut self, state: u8) {
        self.tools.set_pen(state);
        self.changed = true;
    }

    /// Toggles the cell under the mouse, whatever the tool. False if cells are too small to aim at.
    pub fn toggle_hovered(&mut self) -> bool {
        let at = self.hovered_cell().filter(|_| self.camera().zoom() >= 0.0);
        let toggle = at.map(|at| Edit::Toggle {
            at,
            state: self.pen(),
        });
        toggle.map(|edit| self.send(Command::Edit(edit))).is_some()
    }

    /// Goes to a position on the timeline. A whole drag, from its `first` call, is undone as one.
    pub fn scrub(&mut self, position: f64, first: bool) {
        let tab = self.tabs.front_mut();
        let generation = tab.document.generation_at(position);
        let gesture = match self.scrub.as_ref().filter(|_| !first) {
            Some((_, last)) if *last == generation => return,
            Some((gesture, _)) => *gesture,
            None => self.outbox.new_gesture(),
        };
        tab.pace.pause();
        (self.outbox).send_in(gesture, tab.id, Command::GoTo(generation.clone()));
        self.scrub = Some((gesture, generation));
    }

    fn front_view(&mut self) -> &mut view::View {
        self.changed = true;
        &mut self.tabs.front_mut().view
    }

    /// Gives an order for the tab in front.
    fn send(&mut self, command: Command) -> &mut Pending {
        self.outbox.send(self.tabs.front().id, command)
    }
}
