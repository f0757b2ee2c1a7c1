//! Keeping graphics drivers off standard error.

/// Mesa asks the desktop which adapter to list first. With no login session, as in a container, that
/// prints "error: XDG_RUNTIME_DIR is invalid". Nothing is wrong, and the engine does not need the answer.
#[cfg(all(target_os = "linux", feature = "gpu"))]
#[allow(unsafe_code)]
pub fn ask_no_desktop() {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    // With either of the last two, the user has chosen an adapter, and the same layer sees to that.
    if !["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"]
        .into_iter()
        .any(is_set)
    {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

#[cfg(not(all(target_os = "linux", feature = "gpu")))]
pub fn ask_no_desktop() {}
