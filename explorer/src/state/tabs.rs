//! The open tabs: which is in front, and which stands beside it.

use hashlife_engine::{BigInt, BigUint};
use hashlife_picture::internal::Area;

use super::outbox::Outbox;
use super::tab::Tab;
use crate::protocol::{Command, Frame, Gesture, TabId};

/// The fewest pixels between two tabs that are side by side.
const GAP: u32 = 2;

/// Two tabs side by side. One of them is in front.
struct Pair {
    /// From left to right.
    tabs: [TabId; 2],
    link: Option<Link>,
}

/// Makes the tab beside the front one show the same place, and keep step with it.
struct Link {
    /// The right tab's generation, less the left tab's.
    offset: BigInt,
    /// The generation that was last ordered, which is not ordered again if that failed.
    asked: Option<BigUint>,
    /// Set while keeping step would take the other tab to before its first generation, where it waits
    /// instead: the front tab's generation at which it moves again.
    waits_until: Option<BigUint>,
    gesture: Gesture,
}

pub(super) struct Tabs {
    /// Never empty.
    tabs: Vec<Tab>,
    /// An index into `tabs`.
    front: usize,
    pair: Option<Pair>,
    /// Of the whole picture, in pixels.
    size: (u32, u32),
    last_id: TabId,
}

impl Tabs {
    pub fn new(frame: Frame, size: (u32, u32)) -> Tabs {
        Tabs {
            tabs: vec![Tab::new(TabId::default(), frame, size)],
            front: 0,
            pair: None,
            size: (size.0.max(1), size.1.max(1)),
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

    pub fn size(&self) -> (u32, u32) {
        self.size
    }

    /// The tabs that are in sight, from left to right, each with its part of the picture.
    pub fn in_sight(&self) -> impl Iterator<Item = (&Tab, Area)> {
        let ids = (self.pair.as_ref()).map_or(vec![self.front().id], |pair| pair.tabs.into());
        ids.into_iter().enumerate().filter_map(|(side, id)| {
            let tab = self.tabs.iter().find(|tab| tab.id == id)?;
            let frame = tab.view.camera().frame();
            let x = side as i32 * (self.size.0 as i32 - frame.width);
            Some((tab, Area { x, ..frame }))
        })
    }

    pub fn is_paired(&self) -> bool {
        self.pair.is_some()
    }

    pub fn is_linked(&self) -> bool {
        self.pair.as_ref().is_some_and(|pair| pair.link.is_some())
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
    pub fn open(&mut self, id: TabId, frame: Frame) {
        let tab = Tab::new(id, frame, self.size);
        match self.get_mut(id) {
            Some(old) => *old = tab,
            None => self.tabs.push(tab),
        }
        if let Some(pair) = self.pair.as_mut().filter(|pair| pair.tabs.contains(&id)) {
            pair.link = None;
        }
        self.resize(self.size);
    }

    /// A tab that is out of sight takes the front one's place in a pair.
    pub fn bring_forward(&mut self, id: TabId) {
        let before = self.front().id;
        self.front = (self.tabs.iter().position(|tab| tab.id == id)).unwrap_or(self.front);
        let id = self.front().id;
        if let Some(pair) = self.pair.as_mut().filter(|pair| !pair.tabs.contains(&id)) {
            pair.tabs = pair.tabs.map(|it| if it == before { id } else { it });
            pair.link = None;
            self.resize(self.size);
        }
    }

    /// Puts the front tab and a neighbour side by side, or parts them. False if it has none.
    pub fn set_paired(&mut self, on: bool) -> bool {
        let left = self.front.saturating_sub(1);
        let tabs = self.tabs.get(left..left + 2).filter(|_| on);
        self.pair = tabs.map(|tabs| Pair {
            tabs: [tabs[0].id, tabs[1].id],
            link: None,
        });
        self.resize(self.size);
        self.is_paired() == on
    }

    /// Links the pair, with the gesture that the steps of the tab beside are undone in, or unlinks it.
    pub fn set_linked(&mut self, gesture: Option<Gesture>) {
        let generations = self
            .in_sight()
            .map(|(tab, _)| tab.document.snapshot().generation().clone());
        let offset = generations
            .map(BigInt::from)
            .reduce(|left, right| right - left);
        if let Some(pair) = &mut self.pair {
            pair.link = (gesture.zip(offset)).map(|(gesture, offset)| Link {
                offset,
                asked: None,
                waits_until: None,
                gesture,
            });
        }
    }

    /// Brings a linked tab to the front one's view and time. True while it is behind in time.
    pub fn keep_in_step(&mut self, outbox: &mut Outbox) -> bool {
        let front = self.front();
        let id = front.id;
        let camera = front.view.camera().clone();
        let generation = BigInt::from(front.document.snapshot().generation().clone());
        let Some(Pair {
            tabs: [left, right],
            link: Some(link),
        }) = &mut self.pair
        else {
            return false;
        };
        let (other, goal) = match id == *left {
            true => (*right, &generation + &link.offset),
            false => (*left, &generation - &link.offset),
        };
        let Some(other) = self.tabs.iter_mut().find(|tab| tab.id == other) else {
            return false;
        };
        other.view.stop_tracking();
        other.view.steer(&camera);
        let frame = other.document.frame();
        let first = &frame.timeline[0].generation;
        let wait = BigInt::from(first.clone()) - &goal;
        link.waits_until = (&generation + &wait)
            .to_biguint()
            .filter(|_| wait > BigInt::ZERO);
        let goal = goal.to_biguint().unwrap_or_default().max(first.clone());
        if !outbox.awaits(other.id, Command::is_step)
            && link
                .asked
                .replace(goal.clone())
                .is_none_or(|asked| asked != goal)
            && goal != *frame.snapshot.generation()
        {
            outbox.send_in(link.gesture, other.id, Command::GoTo(goal));
        }
        outbox.awaits(other.id, Command::is_step)
    }

    /// The front tab's generation from which a linked tab that is held at its start moves again.
    pub fn link_waits_until(&self) -> Option<&BigUint> {
        self.pair.as_ref()?.link.as_ref()?.waits_until.as_ref()
    }

    /// Removes the front tab. False if it is the only one.
    pub fn close(&mut self) -> bool {
        let others = self.tabs.len() > 1;
        if others {
            self.tabs.remove(self.front);
            self.front = self.front.saturating_sub(1);
            self.set_paired(false);
        }
        others
    }

    pub fn resize(&mut self, (width, height): (u32, u32)) {
        self.size = (width, height);
        for tab in &mut self.tabs {
            let is_paired = self
                .pair
                .as_ref()
                .is_some_and(|pair| pair.tabs.contains(&tab.id));
            let width = if is_paired {
                (width.saturating_sub(GAP) / 2).max(1)
            } else {
                width
            };
            if tab.view.camera().size() != (width, height) {
                tab.view.resize((width, height), tab.document.snapshot());
            }
        }
    }
}
