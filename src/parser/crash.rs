//! Tells a child's own crash, such as a stack overflow, from the same signal sent by someone else.
//!
//! Exiting also spares the user a core dump and a crash report.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP, siginfo_t};

use super::protocol::Exit;

/// The codes that the kernel gives a fault. Those of `kill` are below on Linux, and may be above on macOS.
const FAULT_CODES: std::ops::Range<c_int> = 1..0x10000;
/// As a shell reports a death by signal.
const SIGNAL_EXIT_BASE: c_int = 128;

/// From now on, a crash exits with [`Exit::Crashed`].
pub fn report_by_exit_code() {
    // SAFETY: zeroes are a valid `sigaction`, and the handler makes only calls that are safe in one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as *const () as usize;
        // The standard library gives each thread a spare stack for this.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        for signal in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

unsafe extern "C" fn on_signal(signal: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: with `SA_SIGINFO`, `info` is valid, and it names the sender of a signal that is no fault.
    unsafe {
        let is_own = FAULT_CODES.contains(&(*info).si_code) || (*info).si_pid() == libc::getpid();
        libc::_exit(if is_own { Exit::Crashed as c_int } else { SIGNAL_EXIT_BASE + signal })
    }
}
