//! The events of a Windows console.

#![allow(unsafe_code)]

use std::os::windows::io::AsRawHandle;
use std::process::Child;
use std::ptr::{null, null_mut, without_provenance};
use std::time::Duration;

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::CreateRemoteThread;

use crate::checkpoint::saved_generation;
use crate::failures::ENDLESS;
use crate::support::{Folder, Running, wait_until};

/// As the console does it: by a new thread at `CtrlRoutine`. The console's own call would reach the
/// tests too, and cannot send the closing.
fn send(child: &Child, event: u32) {
    // SAFETY: the names end in zeros, the routine takes one number, and a system library has the
    // same address in every process.
    let thread = unsafe {
        let library = GetModuleHandleA(c"kernelbase.dll".as_ptr().cast());
        let routine = GetProcAddress(library, c"CtrlRoutine".as_ptr().cast()).unwrap();
        let routine = std::mem::transmute::<unsafe extern "system" fn() -> isize, Routine>(routine);
        let (process, event) = (child.as_raw_handle(), without_provenance(event as usize));
        CreateRemoteThread(process, null(), 0, Some(routine), event, 0, null_mut())
    };
    assert!(!thread.is_null());
}

type Routine = unsafe extern "system" fn(*mut std::ffi::c_void) -> u32;

#[test]
fn ctrl_break_and_closing_the_console_save_the_checkpoint() {
    let folder = Folder::new();
    let command = format!("{ENDLESS} --checkpoint c.mc --checkpoint-interval 1h");
    for event in [CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT] {
        // An event that comes before any step has finished saves no progress: wait longer.
        let (start, mut wait) = (saved_generation(&folder), Duration::from_millis(500));
        while saved_generation(&folder) == start {
            assert!(wait.as_secs() < 60, "nothing was ever saved");
            let mut run = Running::start(&mut folder.command(&command));
            wait_until("the first checkpoint", || folder.path("c.mc").exists());
            std::thread::sleep(wait);
            send(run.child(), event);
            wait_until("the exit", || run.child().try_wait().unwrap().is_some());
            wait *= 2;
            if saved_generation(&folder) > start {
                assert_eq!(run.child().wait().unwrap().code(), Some(130));
            }
        }
    }
    let reached = saved_generation(&folder);
    folder.ok(&format!(
        "run acorn --rule B2/S --gens {reached} --out plain.mc"
    ));
    assert_eq!(folder.cells("c.mc"), folder.cells("plain.mc"));
}
