//! The child's main thread, which ends the process when the parser's thread cannot or will not.
//!
//! It allocates nothing while a file is parsed, so it does not sway the count of memory.

use std::{
    io,
    sync::{Mutex, OnceLock, PoisonError},
    thread::{self, JoinHandle, Thread},
    time::Duration,
};

use super::protocol::Exit;

/// Also the longest that a child at work outlives its host.
const TICK: Duration = Duration::from_millis(50);
/// After so many ticks without work, freed memory goes back to the system.
const TICKS_BEFORE_RELEASE: u32 = 10;

static WATCHDOG: OnceLock<Thread> = OnceLock::new();
static EXIT: OnceLock<Exit> = OnceLock::new();
static TIME_LEFT: Mutex<Option<Duration>> = Mutex::new(None);

/// Starts the parser's thread and watches it. Returns the code that the process must exit with at once.
/// A `heartbeat` that fails shows that the host is gone, on every system and however it died.
pub fn watch(
    start_parser: impl FnOnce() -> io::Result<JoinHandle<()>>,
    heartbeat: impl Fn() -> io::Result<()>,
) -> u8 {
    WATCHDOG.get_or_init(thread::current);
    let Ok(parser) = start_parser() else { return Exit::Starved as u8 };
    let (mut used, mut idle_ticks) = (Duration::ZERO, 0u32);
    let exit = loop {
        thread::park_timeout(TICK);
        if let Some(&exit) = EXIT.get() {
            break exit;
        }
        if parser.is_finished() {
            break Exit::Starved;
        }
        let before = std::mem::replace(&mut used, processor_time());
        match spend(used.saturating_sub(before)) {
            Some(Duration::ZERO) => break Exit::TimeLimit,
            Some(_) if heartbeat().is_err() => break Exit::HostGone,
            Some(_) => idle_ticks = 0,
            None => idle_ticks += 1,
        }
        if idle_ticks % TICKS_BEFORE_RELEASE == TICKS_BEFORE_RELEASE - 1 {
            release_freed_memory();
        }
    };
    exit as u8
}

/// Sets the processor time that the current file may take; `None` between files.
pub fn set_time_left(time: Option<Duration>) {
    *TIME_LEFT.lock().unwrap_or_else(PoisonError::into_inner) = time;
}

/// Has the watchdog end the process. Exiting from here would run the destructors of a parser that is in use.
pub fn stop(exit: Exit) -> ! {
    EXIT.get_or_init(|| exit);
    WATCHDOG.get().into_iter().for_each(Thread::unpark);
    loop {
        thread::sleep(TICK);
    }
}

/// Takes `time` from the current file, if there is one, and gives what it has left.
fn spend(time: Duration) -> Option<Duration> {
    let mut left = TIME_LEFT.lock().unwrap_or_else(PoisonError::into_inner);
    *left = left.map(|left| left.saturating_sub(time));
    *left
}

/// What this process has used so far. mimalloc knows how to ask each system.
#[allow(unsafe_code)]
fn processor_time() -> Duration {
    let (mut user_ms, mut system_ms, skip) = (0, 0, std::ptr::null_mut());
    // SAFETY: each argument is an optional place to write a number to.
    unsafe {
        mimalloc::sys::mi_process_info(skip, &mut user_ms, &mut system_ms, skip, skip, skip, skip, skip)
    };
    Duration::from_millis((user_ms + system_ms) as u64)
}

/// mimalloc returns memory to the system only in the course of later calls, which an idle process does not make.
#[allow(unsafe_code)]
fn release_freed_memory() {
    // SAFETY: any thread may call this at any time.
    unsafe { mimalloc::sys::mi_collect(true) };
}
