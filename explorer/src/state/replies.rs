//! What the explorer does with the workspace's replies.

use hashlife_engine::Snapshot;
use hashlife_engine::internal::ViewScript;

use super::dialogs::{Dialog, Leaving, Subject};
use super::outbox::Pending;
use super::tab::Greeting;
use super::{Action, Explorer, Request};
use crate::protocol::{Census, Command, Edit, Frame, Order, Outcome, Reply, Source, TabId};
use crate::{rects, words};

/// Names the commands of a LifeViewer script that are skipped, if there are any.
fn not_followed(script: &ViewScript) -> Option<String> {
    let others = script.others.join(", ");
    (!others.is_empty()).then(|| format!("LifeViewer commands that are not followed: {others}"))
}

impl Explorer {
    /// Shows the cells that a tab's step has come to, until its next frame. With `None`, the step
    /// has been put off, and the present is shown again.
    pub fn glimpse(&mut self, id: TabId, cells: Option<Snapshot>) {
        if let Some(tab) = self.tabs.get_mut(id) {
            tab.document.set_glimpse(cells);
            self.changed = true;
        }
    }

    /// Takes in the workspace's reply to an order.
    pub fn receive(&mut self, reply: Reply) {
        self.changed = true;
        let Some(pending) = self.outbox.answered(reply.gesture) else {
            return;
        };
        let id = pending.order.tab;
        let outcome = match (reply.outcome, reply.frame) {
            (Outcome::Opened(warnings), Some(frame)) => {
                return self.opened(&pending.order, frame, warnings);
            }
            (outcome, frame) => {
                frame
                    .into_iter()
                    .for_each(|frame| self.show(&pending, frame));
                outcome
            }
        };
        let is_fetch = |command: &Command| matches!(command, Command::PickUp(_));
        let fetched = matches!(outcome, Outcome::Clip { .. }) || self.outbox.awaits(id, is_fetch);
        if is_fetch(&pending.order.command) && !fetched {
            self.tools.let_go(self.tabs.front_mut());
        }
        match outcome {
            Outcome::Failed(reason) => self.fail(pending, &reason),
            Outcome::Cancelled => self.cancelled(&pending.order),
            outcome => self.conclude(pending, outcome),
        }
    }

    /// Notes a newly opened document's file and asks for its bookmarks. The `greeting` is kept for
    /// `greet`, since the tab may not be in front yet.
    pub(super) fn note_opened(&mut self, id: TabId, greeting: Greeting) {
        if let Some(tab) = self.tabs.get_mut(id) {
            tab.greeting = Some(greeting);
            let file = tab.document.frame().file.clone();
            self.requests.extend(file.map(Request::NoteFile));
            self.requests.push(Request::LoadBookmarks(id));
        }
    }

    /// The first time that a document is in front, shows the warnings about its file, and starts a
    /// run if its script asks for one.
    pub(super) fn greet(&mut self) {
        let tab = self.tabs.front_mut();
        let Some(Greeting {
            mut warnings,
            is_pasted,
        }) = tab.greeting.take()
        else {
            return;
        };
        let script = &tab.document.frame().notes.script;
        if script.autostart {
            tab.pace.start(self.outbox.new_gesture());
        }
        let is_warning = !warnings.is_empty();
        warnings.extend(not_followed(script));
        warnings.extend(
            self.offer_to_keep(self.snapshot().rule())
                .filter(|_| is_pasted),
        );
        if !warnings.is_empty() {
            self.notices.show(&warnings.join(". "), is_warning);
        }
    }

    fn opened(&mut self, order: &Order, frame: Frame, warnings: Vec<String>) {
        let id = order.tab;
        // A tab that was closed while its document was being read stays closed.
        if self
            .outbox
            .awaits(id, |command| matches!(command, Command::Close))
        {
            return;
        }
        self.tabs.open(id, frame);
        self.notices.clear();
        self.hints = false;
        let is_pasted = matches!(
            order.command,
            Command::Open {
                source: Source::Clipboard,
                ..
            }
        );
        self.note_opened(
            id,
            Greeting {
                warnings,
                is_pasted,
            },
        );
        // An open dialog belongs to the tab in front, so another tab stays behind.
        if self.dialogs.open().is_none() || self.tabs.front().id == id {
            self.show_tab(id);
        }
    }

    fn show(&mut self, pending: &Pending, frame: Frame) {
        let id = pending.order.tab;
        let command = &pending.order.command;
        let selecting = self.tools.is_selecting()
            || self
                .outbox
                .awaits(id, |command| matches!(command, Command::Select(_)));
        let Some(tab) = self.tabs.get_mut(id) else {
            return;
        };
        let before = tab.document.show(frame, selecting);
        let now = tab.document.frame();
        let generation = now.snapshot.generation();
        // A leap is a jump that the user asked for. A drag along the timeline is none, and nor is
        // the reset with which a file's script loops.
        let leap = pending.is_leap || matches!(command, Command::Reset) && !tab.pace.is_running();
        // An edit that renumbers the generation has moved nothing.
        if !matches!(command, Command::Edit(_) | Command::RunScript(..)) {
            tab.view.show(&before.snapshot, &now.snapshot, leap);
        }
        tab.view.draw_as(now.snapshot.rule());
        self.hints &= before.revision == now.revision && before.snapshot.generation() == generation;
        let stops = matches!(command, Command::Advance { .. }) && tab.pace.stops_at(generation);
        let generation = words::count(generation);
        let old = &before.notes;
        let new = now.notes.clone();
        if matches!(command, Command::Reset) {
            tab.rewind();
        }
        if new.revision != old.revision {
            tab.follow_edit(&old.script);
            if let Some(others) =
                not_followed(&new.script).filter(|_| new.script.others != old.script.others)
            {
                self.say(others);
            }
        }
        if stops {
            self.say(format!(
                "Paused at generation {generation}, as the file asks"
            ));
        }
    }

    fn conclude(&mut self, Pending { order, then, .. }: Pending, outcome: Outcome) {
        let is_front = self.tabs.front().id == order.tab;
        let Some(tab) = self.tabs.get_mut(order.tab) else {
            return;
        };
        let rule = tab.document.snapshot().rule().clone();
        match outcome {
            Outcome::Done if matches!(order.command, Command::Edit(Edit::Rule(_))) => {
                self.requests.push(Request::NoteRule(rule.to_string()));
            }
            Outcome::RuleTaken => {
                let said = [format!("The rule is now {rule}")].into_iter();
                self.say(Vec::from_iter(said.chain(self.offer_to_keep(&rule))).join(". "));
            }
            Outcome::Done | Outcome::Opened(_) | Outcome::Cancelled | Outcome::Failed(_) => {}
            Outcome::Said(text) => self.say(text),
            Outcome::DiedOut(text) => {
                tab.pace.halt();
                self.say(text);
            }
            Outcome::Saved(path, warnings) => {
                let saved = format!("Saved {}", path.display());
                let is_warning = !warnings.is_empty();
                self.notices
                    .show(&[vec![saved], warnings].concat().join(". "), is_warning);
                self.requests.push(Request::NoteFile(path.clone()));
                tab.document.set_saved_to(path);
                if !tab.view.bookmarks().is_empty() {
                    self.requests.push(Request::StoreBookmarks(order.tab));
                }
                if let Some(leaving) = then {
                    self.leave_saved(order.tab, leaving);
                }
            }
            Outcome::Exists(path) => {
                self.show_tab(order.tab);
                let text = format!("{} already exists.", path.display());
                self.dialogs.ask(Subject::Overwrite(path, then), text);
            }
            Outcome::Clip { clip, remark } => {
                self.tools.show_clip(clip);
                let is_pasted = matches!(order.command, Command::PickUp(Source::Clipboard));
                let remark = remark.or(self.offer_to_keep(&rule).filter(|_| is_pasted));
                remark.into_iter().for_each(|remark| self.say(remark));
            }
            Outcome::Scripted(ended, layers) => {
                if let Command::RunScript(_, given) = &order.command {
                    self.follow_script(order.tab, ended, given);
                }
                layers
                    .into_iter()
                    .for_each(|layer| self.open_in_new_tab(layer));
            }
            Outcome::Text(text) => self.type_text(&text),
            Outcome::Report(text) | Outcome::Census(Census { summary: text, .. })
                if self.dialogs.open().is_some() || !is_front =>
            {
                self.say(text)
            }
            Outcome::Census(census) => {
                let seen = self.camera().visible();
                self.list_census(census, &rects::middle(self.selection().unwrap_or(&seen)));
            }
            Outcome::Found(number, count) => {
                if let Some(object) = tab.document.selection() {
                    tab.view.fly_around(object);
                }
                let count = words::count(&count);
                let key = self.keymap.name(Action::NextObject);
                self.say(format!(
                    "Number {number} of {count}. {key} goes to the next"
                ));
            }
            Outcome::Report(text) => {
                let title = match (order.command, tab.document.selection()) {
                    (Command::Identify, Some(_)) => "The selection",
                    _ => "The pattern",
                };
                self.dialogs.show(Dialog::Report { title, text });
            }
            Outcome::Velocity(velocity) => {
                if let Some(selection) = tab.document.selection() {
                    tab.view.look_at(rects::middle(selection), None);
                }
                tab.view.follow_ship(velocity);
                tab.select(None, &mut self.outbox);
                self.say("Following the spaceship");
            }
            Outcome::Activity(places) => {
                tab.set_places(places);
                if is_front {
                    self.tour_on();
                }
            }
        }
    }

    /// Goes on with what a save held up, unless the tab was edited again meanwhile.
    fn leave_saved(&mut self, id: TabId, leaving: Leaving) {
        self.show_tab(id);
        match self.outbox.awaits(id, |it| matches!(it, Command::Edit(_))) {
            true => self.leave(leaving, None),
            false => self.leave_now(leaving, None),
        }
    }

    fn cancelled(&mut self, order: &Order) {
        let stops = |command: &Command| matches!(command, Command::Stop | Command::Pause);
        let front = self.tabs.front().id;
        if self.outbox.awaits(front, stops) {
            self.say(match &order.command {
                command if command.is_step() && order.tab == front => {
                    let generation = words::count(self.snapshot().generation());
                    let key = self.keymap.name(Action::KeepReached);
                    let offer = (self.frame().reached.as_ref()).map(|reached| {
                        format!(
                            ". {key} goes to {}, which it had reached",
                            words::count(reached)
                        )
                    });
                    format!(
                        "Stopped, still at generation {generation}{}",
                        offer.unwrap_or_default()
                    )
                }
                _ => "Stopped, with nothing changed".into(),
            });
        }
    }

    fn fail(&mut self, Pending { order, form, .. }: Pending, reason: &str) {
        if let (Command::Advance { .. }, Some(tab)) = (&order.command, self.tabs.get_mut(order.tab))
        {
            tab.pace.halt();
        }
        match form.filter(|_| self.dialogs.open().is_none() && self.tabs.front().id == order.tab) {
            Some(form) => self.dialogs.refuse(form, reason),
            None => self.complain(reason),
        }
    }
}
