//! Cancelling a call that turns out to be long, at next to no cost to those that are short.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use hashlife_engine::Control;
use parking_lot::Mutex;

/// A call is cancelled after one or two of these. Ctrl-C waits that long, and some work is lost.
const TICK: Duration = Duration::from_millis(20);

/// Watches one call at a time. Its thread ends when the calls do.
#[derive(Default)]
pub struct Timer(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    call: Option<Control>,
    calls: u64,
    is_ticking: bool,
}

impl Timer {
    /// Runs `work` here, and cancels `control` if that takes long.
    pub fn limit<T>(&self, control: &Control, work: impl FnOnce() -> T) -> T {
        let mut state = self.0.lock();
        state.call = Some(control.clone());
        state.calls += 1;
        if !state.is_ticking {
            let shared = Arc::clone(&self.0);
            state.is_ticking = thread::Builder::new().spawn(move || tick(&shared)).is_ok();
        }
        drop(state);
        let result = work();
        self.0.lock().call = None;
        result
    }
}

fn tick(state: &Mutex<State>) {
    loop {
        let calls = state.lock().calls;
        thread::sleep(TICK);
        let mut state = state.lock();
        if state.calls == calls {
            state.call.iter().for_each(Control::cancel);
            state.is_ticking = false;
            return;
        }
    }
}
