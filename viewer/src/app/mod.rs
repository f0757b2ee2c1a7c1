//! An explorer joined to its worker, its browser and its files: all of a front end but the
//! input and the drawing.

mod requests;
#[cfg(test)]
mod tests;

use std::io;
use std::path::PathBuf;
use std::time::{Instant, SystemTime};

use hashlife_engine::ReadOptions;
use hashlife_explorer::protocol::{Command, Outcome, Source};
use hashlife_explorer::queue::{Gauge, Progress};
use hashlife_explorer::{Action, Dialog, Explorer, Key, Preferences, Request, Setup};

use crate::autosave::{Autosaves, Slot};
use crate::browser::{self, Browser, Use};
use crate::clipboard::Clipboard;
use crate::disk::Disk;
use crate::launch::Launch;
use crate::scripts::Listener;
use crate::settings::{self, Settings};
use crate::worker::Worker;
use crate::{folders, rule_files};

/// Where an explorer keeps its own files. With none, it keeps nothing.
#[derive(Default)]
pub(crate) struct Places {
    pub settings: Option<PathBuf>,
    pub autosaves: Option<PathBuf>,
    pub bookmarks: Option<PathBuf>,
    pub recent: Option<PathBuf>,
}

impl Places {
    pub fn of_user() -> Places {
        let within = |folder: Option<PathBuf>, name| Some(folder?.join("hashlife").join(name));
        Places {
            settings: within(dirs::config_dir(), "settings.toml"),
            autosaves: within(dirs::data_local_dir(), "autosave"),
            bookmarks: within(dirs::data_local_dir(), "bookmarks.toml"),
            recent: within(dirs::data_local_dir(), "recent.toml"),
        }
    }
}

pub(crate) struct App {
    pub explorer: Explorer,
    pub options: ReadOptions,
    pub browser: Browser,
    worker: Worker,
    script: Listener,
    places: Places,
    /// The preferences as they were last loaded or stored, to tell when they change.
    stored: Preferences,
    autosaves: Option<Autosaves>,
    /// Edits from an earlier run that the user is being offered.
    offered: Vec<Slot>,
    requests: Vec<Request>,
    gauge: Gauge,
    rule_files: rule_files::Watch,
    started: Instant,
}

impl App {
    /// Starts the worker, with the pattern fitted to a picture of `size` pixels.
    pub fn start(
        launch: Launch,
        size: (u32, u32),
        places: Places,
        clipboard: Clipboard,
    ) -> io::Result<App> {
        let settings = places
            .settings
            .as_deref()
            .map(Settings::load)
            .unwrap_or_default();
        let options = launch.setup.options.clone();
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let setup = Setup {
            size,
            preferences: settings.preferences,
            keymap: settings.keymap,
            seed: since_1970.as_nanos() as u64,
            home: std::env::home_dir(),
            ..launch.setup
        };
        let (mut explorer, workspace) = setup.start().map_err(io::Error::other)?;
        if let (Some(path), false) = (&places.settings, settings.problems.is_empty()) {
            explorer.complain(format!(
                "{}: {}",
                path.display(),
                settings.problems.join("; ")
            ));
        }
        let offered = places
            .autosaves
            .as_deref()
            .map_or(Vec::new(), Slot::abandoned);
        if let Some(newest) = offered.first() {
            explorer.offer_recovery(offered.iter().map(Slot::source).collect(), &newest.age());
        }
        let (script, messages) = Listener::new();
        Ok(App {
            explorer,
            autosaves: (places.autosaves.clone())
                .map(|folder| Autosaves::new(folder, options.rule_dirs.clone())),
            options,
            browser: Browser::new(&settings.folders),
            worker: Worker::start(workspace, clipboard, Disk { messages })?,
            script,
            places,
            stored: settings.preferences,
            offered,
            requests: Vec::new(),
            gauge: Gauge::default(),
            rule_files: rule_files::Watch::default(),
            started: Instant::now(),
        })
    }

    /// Gives the browser or the explorer a key, once the quick orders of earlier input have had their replies: in
    /// a burst of keys, each then acts on what the last one did.
    pub fn press(&mut self, key: Key) {
        self.exchange(!self.explorer.is_on(Action::Run));
        if self.browser.is_open() {
            let picked = self.browser.press(key);
            self.use_pattern(picked);
        } else {
            self.explorer.press(key);
        }
        self.exchange(false);
    }

    /// Does what the browser has been asked to do with a pattern.
    pub fn use_pattern(&mut self, picked: Option<(Use, Source)>) {
        match picked {
            Some((Use::Open, source)) => self.explorer.open(source, None),
            Some((Use::NewTab, source)) => self.explorer.open_in_new_tab(source),
            Some((Use::Paste, source)) => self.explorer.pick_up(source),
            None => {}
        }
    }

    /// Opens each file in a tab of its own, and browses a folder.
    pub fn open_dropped(&mut self, paths: Vec<PathBuf>) {
        self.browser.close();
        for path in paths {
            match browser::is_collection(&path) {
                true => self.browser.open(Some(&path)),
                false => self.explorer.open_in_new_tab(Source::File(path)),
            }
        }
    }

    /// Does what is due. Call it once a frame: a run makes at most one step a call. True if there
    /// is something new to draw.
    pub fn pump(&mut self) -> bool {
        self.exchange(false);
        self.script.update(&mut self.explorer);
        self.rule_files.update(&mut self.explorer);
        self.explorer.tick(self.started.elapsed());
        self.exchange(false);
        self.store_preferences();
        if let Some(Err(error)) = self
            .autosaves
            .as_mut()
            .map(|autosaves| autosaves.update(self.explorer.tabs()))
        {
            self.explorer.complain(format!(
                "Your edits could not be saved in the background: {error}"
            ));
        }
        self.worker.pass_glimpse(&mut self.explorer);
        let progressed = self.gauge.update(self.worker.current(), &self.explorer);
        self.explorer.take_changed() | self.browser.update() | progressed
    }

    /// The requests that are left for the front end: `SavePicture` and `Record`.
    pub fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub fn progress(&self) -> Option<&Progress> {
        self.gauge.progress()
    }

    /// Whether the worker has an order in hand.
    pub fn is_busy(&self) -> bool {
        self.worker.current().is_some()
    }

    pub fn is_saving(&self) -> bool {
        (self.worker.current())
            .is_some_and(|(job, _)| matches!(job.order.command, Command::Save { .. }))
    }

    /// An error if the worker has stopped, after which the front end can only end.
    pub fn check(&self) -> io::Result<()> {
        match self.worker.has_stopped() {
            true => Err(io::Error::other(
                "the engine stopped unexpectedly; any unsaved edits will be offered at the next start",
            )),
            false => Ok(()),
        }
    }

    /// Serves the explorer's requests, sends its orders, and gives it the replies that have come. With
    /// `patient`, it waits for the replies to quick orders.
    fn exchange(&mut self, patient: bool) {
        loop {
            for request in self.explorer.take_requests() {
                self.serve(request);
            }
            if let Some(Dialog::Form(form)) = self.explorer.dialog()
                && let Some(listing) = form
                    .unlisted_folder()
                    .map(|typed| folders::list(typed, form.wants_script()))
            {
                self.explorer.set_listing(listing);
            }
            for order in self.explorer.take_orders() {
                self.worker.send(order);
            }
            let recovering = self.worker.current().and_then(|(job, _)| {
                let order = &job.order;
                let Command::Open {
                    source: Source::Autosave { path, .. },
                    ..
                } = &order.command
                else {
                    return None;
                };
                Some((
                    order.tab,
                    self.offered.iter().position(|slot| slot.path() == path)?,
                ))
            });
            let Some(reply) = self.worker.receive(patient) else {
                return;
            };
            if let (Some((tab, slot)), Outcome::Opened(_), Some(autosaves)) =
                (recovering, &reply.outcome, &mut self.autosaves)
            {
                autosaves.adopt(tab, self.offered.remove(slot));
            }
            self.explorer.receive(reply);
        }
    }

    fn store_preferences(&mut self) {
        let now = *self.explorer.preferences();
        let before = std::mem::replace(&mut self.stored, now);
        if let Some(path) = self.places.settings.as_ref().filter(|_| before != now)
            && let Err(error) = settings::save(path, &before, &now)
        {
            self.explorer.complain(format!(
                "This choice lasts only until you quit: {}: {error}",
                path.display()
            ));
        }
    }
}

impl Drop for App {
    /// Unless the user has quit and answered for them, unsaved edits stay to be recovered.
    fn drop(&mut self) {
        if !self.explorer.is_finished() {
            self.explorer.commit_typing();
            self.exchange(true);
        }
        match &mut self.autosaves {
            Some(autosaves) if self.explorer.is_finished() => {
                _ = autosaves.update(std::iter::empty())
            }
            Some(autosaves) => autosaves.keep(self.explorer.tabs()),
            None => {}
        }
    }
}
