//! What the explorer asks of the machine: the browser, and the files that it keeps things in.

use std::io;
use std::path::{Path, PathBuf};

use hashlife_engine::Rule;
use hashlife_engine::internal::{installed_rules, user_rule_file};
use hashlife_explorer::protocol::Source;
use hashlife_explorer::{Form, Request};

use super::App;
use crate::autosave::Slot;
use crate::disk::expand_home;
use crate::{bookmarks, browser, recent, rule_files};

impl App {
    pub(super) fn serve(&mut self, request: Request) {
        match request {
            Request::DiscardRecovery => self.offered.drain(..).for_each(Slot::discard),
            Request::Browse => self.browser.open(None),
            Request::Locate(answer, form) => self.locate(&answer, *form),
            Request::LoadBookmarks(tab) => {
                if let Some((frame, _)) = self.explorer.bookmarks_of(tab) {
                    let frame = frame.clone();
                    let loaded = self.with_file(self.places.bookmarks.clone(), |it| {
                        bookmarks::load(it, &frame)
                    });
                    self.explorer.set_bookmarks(tab, loaded);
                }
            }
            Request::StoreBookmarks(tab) => {
                if let Some((frame, all)) = self.explorer.bookmarks_of(tab) {
                    let frame = frame.clone();
                    let all = all.to_vec();
                    self.with_file(self.places.bookmarks.clone(), |it| {
                        bookmarks::store(it, &frame, &all)
                    });
                }
            }
            Request::ListRecent => {
                let files = self.recent(recent::FILES).into_iter().map(PathBuf::from);
                self.explorer
                    .list_recent(files.filter(|file| file.is_file()).collect());
            }
            Request::ListRules => {
                let beside = self.explorer.frame().file.as_deref().and_then(Path::parent);
                let installed = installed_rules(&Rule::dirs_for(beside, &self.options.rule_dirs));
                let recent = self.recent(recent::RULES);
                self.explorer.suggest_rules(&recent, &installed);
            }
            Request::NoteFile(file) => {
                let file = dunce::canonicalize(file).unwrap_or_default();
                self.note(recent::FILES, file.to_str().unwrap_or_default());
            }
            Request::NoteRule(rule) => self.note(recent::RULES, &rule),
            Request::KeepRule(rule) => {
                let text = rule.source().unwrap_or_default();
                let keep = |path: &Path| rule_files::keep(path, text).map(Some);
                if let Some(said) = self.with_file(user_rule_file(&rule.to_string()), keep) {
                    self.explorer.say(said);
                }
            }
            Request::AnswerScript(text) => self.script.answer(text),
            Request::SavePicture | Request::Record { .. } => self.requests.push(request),
            Request::CopyLink | Request::Perform(_) => {}
        }
    }

    /// Opens what was typed into the "Open" form.
    fn locate(&mut self, answer: &str, form: Form) {
        let path = expand_home(answer);
        if browser::is_collection(&path) {
            return self.browser.open(Some(&path));
        }
        let source = match (
            hashlife_patterns::find(answer),
            hashlife_patterns::text_of(answer),
        ) {
            _ if path.is_file() => Source::File(path),
            (Some(builtin), _) => Source::Builtin(builtin.name),
            (None, Some(apgcode)) => Source::Text {
                name: apgcode.into(),
                text: apgcode.into(),
            },
            (None, None) => Source::File(path),
        };
        self.explorer.open(source, Some(form));
    }

    fn recent(&mut self, kind: &str) -> Vec<String> {
        self.with_file(self.places.recent.clone(), |path| recent::load(path, kind))
    }

    /// Adds to the recent files or rules. The user has not asked for that, so a failure is not shown.
    fn note(&self, kind: &str, latest: &str) {
        if let Some(path) = self.places.recent.as_ref().filter(|_| !latest.is_empty()) {
            let _ = recent::note(path, kind, latest);
        }
    }

    /// Does `work` on one of the explorer's own files. With no path, or after a failure, which is
    /// shown, it gives the default.
    fn with_file<T: Default>(
        &mut self,
        path: Option<PathBuf>,
        work: impl FnOnce(&Path) -> io::Result<T>,
    ) -> T {
        let Some(path) = path else {
            return T::default();
        };
        work(&path).unwrap_or_else(|error| {
            self.explorer
                .complain(format!("{}: {error}", path.display()));
            T::default()
        })
    }
}
