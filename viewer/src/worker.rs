//! The thread that owns the workspace, so that a front end never waits for a step.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

use hashlife_engine::{BigUint, Snapshot};
use hashlife_explorer::protocol::{Command, Order, Outcome, Reply, TabId};
use hashlife_explorer::queue::{Finished, GRACE, Job, Queue};
use hashlife_explorer::{Explorer, Host, Workspace};

use crate::clipboard::Clipboard;
use crate::disk::Disk;

/// While orders are queued, a frame is worked out only this often: it costs a walk of the tree.
const FRAME_INTERVAL: Duration = Duration::from_millis(30);

type Glimpse = Arc<Mutex<Option<(TabId, Snapshot)>>>;

pub(crate) struct Worker {
    jobs: Sender<Job>,
    replies: Receiver<Reply>,
    /// The cells that the step in hand has reached so far. They are cleared before its reply is sent.
    glimpse: Glimpse,
    /// The tab and the generation of the glimpse that the explorer has.
    passed: Option<(TabId, BigUint)>,
    queue: Queue,
    started: Instant,
    stopped: bool,
}

impl Worker {
    pub fn start(workspace: Workspace, clipboard: Clipboard, disk: Disk) -> io::Result<Worker> {
        let (jobs, inbox) = mpsc::channel();
        let (outbox, replies) = mpsc::channel();
        let glimpse = Glimpse::default();
        let shown = Arc::clone(&glimpse);
        thread::Builder::new()
            .name("worker".into())
            .spawn(move || serve(workspace, clipboard, disk, &inbox, &outbox, &shown))?;
        Ok(Worker {
            jobs,
            replies,
            glimpse,
            passed: None,
            queue: Queue::default(),
            started: Instant::now(),
            stopped: false,
        })
    }

    pub fn send(&mut self, order: Order) {
        let job = self.queue.push(order, self.started.elapsed());
        self.stopped |= self.jobs.send(job).is_err();
    }

    /// The next reply. With `patient`, waits for it unless its order has proved to be a long one.
    pub fn receive(&mut self, patient: bool) -> Option<Reply> {
        loop {
            let (_, taken) = self.current()?;
            let patience = if patient { GRACE } else { Duration::ZERO };
            let reply = match self.replies.recv_timeout(patience.saturating_sub(taken)) {
                Ok(reply) => reply,
                Err(error) => {
                    self.stopped |= error == RecvTimeoutError::Disconnected;
                    self.queue.make_way(self.started.elapsed());
                    return None;
                }
            };
            match self.queue.finish(reply, self.started.elapsed()) {
                Finished::Reply(reply) => return Some(*reply),
                Finished::Again(job) => self.stopped |= self.jobs.send(*job).is_err(),
            }
        }
    }

    /// The job in hand, and how long it has taken so far.
    pub fn current(&self) -> Option<(&Job, Duration)> {
        self.queue.current(self.started.elapsed())
    }

    /// Shows the explorer the cells that a long step has reached so far.
    pub fn pass_glimpse(&mut self, explorer: &mut Explorer) {
        let glimpse = self.glimpse.lock().expect("no holder panics").clone();
        let latest = (glimpse.as_ref()).map(|(tab, cells)| (*tab, cells.generation().clone()));
        if latest == self.passed {
            return;
        }
        if let Some((tab, _)) = std::mem::replace(&mut self.passed, latest) {
            explorer.glimpse(tab, None);
        }
        if let Some((tab, cells)) = glimpse {
            explorer.glimpse(tab, Some(cells));
        }
    }

    /// Whether the thread has ended, which only a panic makes it do.
    pub fn has_stopped(&self) -> bool {
        self.stopped
    }
}

/// Lets frames come first when a step has every core busy. Linux keeps a priority for each thread,
/// and the engine's threads inherit this one's.
fn yield_to_frames() {
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(5);
}

fn serve(
    mut workspace: Workspace,
    mut clipboard: Clipboard,
    mut disk: Disk,
    inbox: &Receiver<Job>,
    outbox: &Sender<Reply>,
    glimpse: &Glimpse,
) {
    yield_to_frames();
    let started = Instant::now();
    let show = |cells| *glimpse.lock().expect("no holder panics") = cells;
    let mut framed = started;
    let mut next = inbox.recv().ok();
    while let Some(Job { order, control }) = next {
        let mut host = Host {
            clock: &|| started.elapsed(),
            clipboard: &mut clipboard,
            files: &mut disk,
            glimpse: &|cells| show(Some((order.tab, cells.clone()))),
        };
        let outcome = workspace.execute(&order, &control, &mut host);
        show(None);
        next = inbox.try_recv().ok();
        let edit_follows = next.as_ref().is_some_and(|Job { order: next, .. }| {
            next.tab == order.tab && matches!(next.command, Command::Edit(_))
        });
        let is_overtaken =
            edit_follows && matches!(outcome, Outcome::Done) && framed.elapsed() < FRAME_INTERVAL;
        let mut frame = None;
        // A frame after a stop would count again what the user has just given up on.
        if !is_overtaken && !matches!(order.command, Command::Stop | Command::Pause) {
            frame = workspace.frame(order.tab, &control);
            framed = Instant::now();
        }
        let reply = Reply {
            gesture: order.gesture,
            frame,
            outcome,
        };
        if outbox.send(reply).is_err() {
            return;
        }
        next = next.or_else(|| inbox.recv().ok());
    }
}
