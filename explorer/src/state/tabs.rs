//! The open documents, each with its own view and pace.

use hashlife_engine::Rect;
use hashlife_engine::internal::ViewScript;

use super::document::DocumentState;
use super::outbox::Outbox;
use super::pace::Pace;
use super::view::View;
use crate::protocol::{Command, Frame, TabId};

pub(super) struct Tab {
    pub id: TabId,
    pub document: DocumentState,
    pub view: View,
    pub pace: Pace,
    /// What the document's file asks of a viewer.
    pub script: ViewScript,
}

impl Tab {
    fn new(id: TabId, frame: Frame, script: ViewScript, size: (u32, u32)) -> Tab {
        Tab {
            id,
            view: View::new(size, &frame.snapshot, &script),
            pace: Pace::of(&script, frame.snapshot.generation()),
            document: DocumentState::new(frame),
            script,
        }
    }

    pub fn select(&mut self, selection: Option<Rect>, outbox: &mut Outbox) {
        self.document.outline(selection.clone());
        outbox.send(self.id, Command::Select(selection));
    }

    /// Ends a run, and abandons the step that it has ordered.
    pub fn pause(&mut self, outbox: &mut Outbox) {
        if self.pace.pause() {
            outbox.send(self.id, Command::Pause);
        }
    }

    pub fn is_unsaved(&self, outbox: &Outbox) -> bool {
        let is_edit = |command: &Command| matches!(command, Command::Edit(_));
        self.document.frame().unsaved || outbox.awaits(self.id, is_edit)
    }
}

pub(super) struct Tabs {
    /// Never empty.
    tabs: Vec<Tab>,
    /// An index into `tabs`.
    front: usize,
    last_id: TabId,
}

impl Tabs {
    pub fn new(frame: Frame, script: ViewScript, size: (u32, u32)) -> Tabs {
        Tabs {
            tabs: vec![Tab::new(TabId::default(), frame, script, size)],
            front: 0,
            last_id: TabId::default(),
        }
    }

    pub fn all(&self) -> &[Tab] {
        &self.tabs
    }

    pub fn front(&self) -> &Tab {
        &self.tabs[self.front]
    }

    pub fn front_mut(&mut self) -> &mut Tab {
        &mut self.tabs[self.front]
    }

    pub fn get_mut(&mut self, id: TabId) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }

    /// The tab that is `by` places to the right of the front one, in a ring.
    pub fn neighbour(&self, by: isize) -> TabId {
        self.tabs[(self.front as isize + by).rem_euclid(self.tabs.len() as isize) as usize].id
    }

    /// A name for a tab that is yet to be opened.
    pub fn new_id(&mut self) -> TabId {
        self.last_id.0 += 1;
        self.last_id
    }

    /// Puts a document that has been opened into its tab, which is added if it is a new one.
    pub fn open(&mut self, id: TabId, frame: Frame, script: ViewScript) {
        let tab = Tab::new(id, frame, script, self.front().view.camera().size());
        match self.get_mut(id) {
            Some(old) => *old = tab,
            None => self.tabs.push(tab),
        }
    }

    pub fn bring_forward(&mut self, id: TabId) {
        self.front = (self.tabs.iter().position(|tab| tab.id == id)).unwrap_or(self.front);
    }

    /// Removes the front tab. False if it is the only one.
    pub fn close(&mut self) -> bool {
        let others = self.tabs.len() > 1;
        if others {
            self.tabs.remove(self.front);
            self.front = self.front.saturating_sub(1);
        }
        others
    }

    pub fn resize(&mut self, size: (u32, u32)) {
        for tab in &mut self.tabs {
            tab.view.resize(size, tab.document.snapshot());
        }
    }
}
