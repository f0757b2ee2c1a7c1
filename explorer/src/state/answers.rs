//! What the dialogs ask, and what their answers do.

use hashlife_engine::{BigInt, BigUint, Point};
use hashlife_picture::internal::{Film, Stop};

use super::dialogs::{Dialog, Form, Listing, Purpose, Response, expand_home, new_rule, signed};
use super::{Action, Explorer, Pace, Request};
use crate::protocol::{Command, Edit, Source};
use crate::shapes::Symmetry;

/// A film has the picture's size, or this one if the picture is less tall, as a terminal's is.
const SMALL_FILM: (u32, u32) = (640, 360);

impl Explorer {
    /// Takes one of the open dialog's answers, lines or candidates.
    pub fn choose(&mut self, index: usize) {
        let response = self.dialogs.choose(index);
        self.respond(response);
    }

    /// Moves to a field of the open form, and makes one of its choices.
    pub fn focus(&mut self, field: usize, choice: Option<usize>) {
        self.dialogs.focus(field, choice);
        self.changed = true;
    }

    /// Types text into the open dialog.
    pub fn type_text(&mut self, text: &str) {
        self.dialogs.type_text(text);
        self.changed = true;
    }

    /// Closes the comments or a label's form, and makes an edit of what has been typed there. Call
    /// it before another document comes to the front, and before the front end stops.
    pub fn commit_typing(&mut self) {
        let typed = self.dialogs.close_typing();
        self.respond(typed);
    }

    pub fn set_listing(&mut self, listing: Listing) {
        self.dialogs.set_listing(listing);
        self.changed = true;
    }

    pub(super) fn ask(&mut self, purpose: Purpose) {
        let rule = self.snapshot().rule();
        let preferences = &self.preferences;
        let first = match purpose {
            Purpose::New => rule.with_grid(None).to_string(),
            Purpose::Save(_) => self.document().suggested_file().to_string_lossy().into(),
            Purpose::Rule => rule.to_string(),
            Purpose::Step => crate::words::typed(self.pace().step()),
            Purpose::Fill => preferences.density.to_string(),
            Purpose::Bookmark => {
                let mut names = (1..).map(|number| format!("View {number}"));
                let is_free = |name: &String| self.bookmarks().iter().all(|it| it.name != *name);
                names.find(is_free).unwrap_or_default()
            }
            Purpose::Film => format!("{}-film.gif", self.document().stem()),
            Purpose::Script => self.last_script.clone(),
            Purpose::Open
            | Purpose::Generation
            | Purpose::Cell
            | Purpose::Label(_)
            | Purpose::Prompt => String::new(),
        };
        let second = match purpose {
            Purpose::Step => self.pace().rate().to_string(),
            _ => preferences.symmetry.name().into(),
        };
        if purpose == Purpose::Rule {
            self.requests.push(Request::ListRules);
        }
        (self.dialogs).show(Dialog::Form(Form::new(purpose, &first, &second)));
    }

    pub(super) fn respond(&mut self, response: Option<Response>) {
        self.changed = true;
        match response {
            None => {}
            Some(Response::Submit(form)) => {
                if let Err(reason) = self.act_on(&form) {
                    self.dialogs.refuse(form, &reason);
                }
            }
            Some(Response::Answer(subject, answer)) => self.answer_question(subject, answer),
            Some(Response::Pick(pick)) => self.pick(pick),
            Some(Response::RemoveBookmark(index)) => self.remove_bookmark(index),
            Some(Response::OpenMenu(group)) => self.open_menu(group),
            Some(Response::Send(command)) => _ = self.send(command),
            Some(Response::Pass(key))
                if matches!(self.keymap.action(key), Some(Action::Help | Action::Menu)) => {}
            Some(Response::Pass(key)) => self.press(key),
        }
    }

    fn act_on(&mut self, form: &Form) -> Result<(), String> {
        let answers: Vec<&str> = form.fields.iter().map(|field| field.text.trim()).collect();
        let answer = answers[0];
        let again = Some(form.clone());
        if answer.is_empty() && !matches!(form.purpose, Purpose::New | Purpose::Prompt) {
            return Err("Type an answer, or press Escape".into());
        }
        match &form.purpose {
            Purpose::New => {
                let rule = new_rule(answer, answers[1], answers[2])?;
                self.open(Source::Empty { rule }, again);
            }
            Purpose::Rule => self.send(Command::Edit(Edit::Rule(answer.into()))).form = again,
            Purpose::Open => {
                (self.requests).push(Request::Locate(answer.into(), form.clone().into()))
            }
            Purpose::Save(then) => {
                let mut path = expand_home(answer, self.home.as_deref());
                if path.extension().is_none() {
                    path.set_extension(self.document().suited_extension());
                }
                let overwrite = self.document().saved_to() == Some(&path);
                let pending = self.send(Command::Save { path, overwrite });
                pending.form = again;
                pending.then = then.clone();
            }
            Purpose::Generation => {
                let from = match answer.starts_with(['+', '-']) {
                    true => self.snapshot().generation().clone(),
                    false => BigUint::ZERO,
                };
                let target = (BigInt::from(from) + signed(answer)?).to_biguint();
                let target = target.ok_or("That is before generation 0")?;
                self.tabs.front_mut().pace.pause();
                let pending = self.send(Command::GoTo(target));
                pending.form = again;
                pending.is_leap = true;
            }
            Purpose::Step => {
                let step = signed(answer)?.to_biguint().filter(|step| step.bits() > 0);
                let rate = (answers[1].parse().ok()).filter(|n| (1..=Pace::FULL_RATE).contains(n));
                let rate = rate.ok_or("The steps a second are a whole number from 1 to 60")?;
                self.set_step(step.ok_or("A step is at least one generation")?);
                self.set_rate(rate);
            }
            Purpose::Cell => self.look_at(Point::new(signed(answer)?, signed(answers[1])?), None),
            Purpose::Fill => {
                let percent = answer.trim_end_matches('%').trim().parse().ok();
                let percent = percent.filter(|n| (0.0..=100.0).contains(n));
                self.preferences.density =
                    percent.ok_or("The density is a percentage from 0 to 100")?;
                self.preferences.symmetry = Symmetry::named(answers[1]).unwrap_or_default();
                self.perform(Action::RandomFill);
            }
            Purpose::Label(at) => {
                // LifeViewer's zoom is the pixels across a cell, which must not underflow to zero.
                let zoom = self.tabs.front().view.zoom().round().max(-1000.0).exp2();
                let text = answer.into();
                let at = at.clone();
                self.send(Command::Edit(Edit::Label { text, at, zoom }));
            }
            Purpose::Film => {
                let path = expand_home(answer, self.home.as_deref());
                self.pause_and(Command::Film(self.film().into(), path)).form = again;
            }
            Purpose::Script => {
                self.last_script = answer.into();
                self.run_script(expand_home(answer, self.home.as_deref()));
            }
            Purpose::Prompt => self
                .requests
                .push(Request::AnswerScript(form.fields[0].text.clone())),
            Purpose::Bookmark => {
                let tab = self.tabs.front_mut();
                let generation = tab.document.snapshot().generation();
                tab.view
                    .add_bookmark(answer.into(), generation, tab.pace.step());
                self.requests
                    .push(Request::StoreBookmarks(self.front_tab()));
                let key = self.keymap.name(Action::Bookmarks);
                self.say(format!("Bookmarked. {key} lists the bookmarks"));
            }
        }
        Ok(())
    }

    /// A flight through the bookmarks of the tab in front.
    fn film(&self) -> Film {
        let mut screen = self.camera().clone();
        if screen.size().1 < SMALL_FILM.1 {
            screen.resize(SMALL_FILM.0, SMALL_FILM.1);
        }
        let stops = self.bookmarks().iter().map(|bookmark| Stop {
            camera: bookmark.camera(&screen),
            generation: bookmark.generation.clone(),
            step: (bookmark.step.as_ref())
                .unwrap_or(self.pace().step())
                .clone(),
            caption: bookmark.name.clone(),
        });
        let notes = &self.frame().notes;
        let mut film = Film::new(&screen, notes.script.clone(), notes.start.clone());
        film.style = self.preferences.style;
        film.look = Some(self.look());
        film.plan_stops(&Vec::from_iter(stops), self.snapshot().generation());
        film
    }
}
