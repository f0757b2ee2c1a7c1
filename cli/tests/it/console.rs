//! The events of a Windows console.

#![allow(unsafe_code)]

use std::os::windows::io::AsRawHandle;
use std::process::Child;
use std::ptr::{null, null_mut, without_provenance};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT};
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
use windows_sys::Win32::System::Threading::CreateRemoteThread;

use crate::checkpoint::{endless_with_checkpoints, remove_next_checkpoint, saved_generation};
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
    for event in [CTRL_BREAK_EVENT, CTRL_CLOSE_EVENT] {
        let start = saved_generation(&folder);
        let mut run = Running::start(&mut folder.command(&endless_with_checkpoints()));
        let removed = remove_next_checkpoint(&folder, start);
        send(run.child(), event);
        wait_until("the exit", || run.child().try_wait().unwrap().is_some());
        assert_eq!(run.child().wait().unwrap().code(), Some(130));
        assert!(saved_generation(&folder) >= removed);
    }
    let reached = saved_generation(&folder);
    folder.ok(&format!(
        "run acorn --rule B2/S --gens {reached} --out plain.mc"
    ));
    assert_eq!(folder.cells("c.mc"), folder.cells("plain.mc"));
}
