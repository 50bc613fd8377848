//! Shares a few parser processes among any number of threads, and decides what a child's death means.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    thread,
    time::{Duration, Instant},
};

use super::{
    limits::{
        LAST_IDLE_TIME, MAX_BYTES_IN_FLIGHT, MAX_CHILDREN, MAX_LOST_CHILDREN, MEMORY_BYTES,
        SHARED_MEMORY_BYTES, SPARE_IDLE_TIME,
    },
    process::{Handle, Outcome, Process, failure},
    protocol::Request,
};
use crate::{
    error::Result,
    extract::Extraction,
    model::{Control, Flaw},
};

/// How soon an abort takes effect.
const TICK: Duration = Duration::from_millis(20);

/// The parser processes. They start when files need them, and end when none has for a while.
pub struct Pool {
    state: Mutex<State>,
    has_room: Condvar,
}

struct State {
    /// With the time that each was last used, the latest last.
    idle: Vec<(Process, Instant)>,
    jobs: Vec<Job>,
    is_supervised: bool,
}

/// A file that a child is working on.
struct Job {
    child: Arc<Handle>,
    tenancy: Tenancy,
    bytes: usize,
    control: Control,
}

/// Whether a child serves other files too.
#[derive(Clone, Copy, PartialEq)]
enum Tenancy {
    Shared,
    /// A new child with the full allowance of memory, which ends with the file.
    Sole,
}

impl Pool {
    /// The one pool of this process, so that its bounds hold however many projects are open.
    pub fn shared() -> &'static Self {
        static POOL: Pool = Pool {
            state: Mutex::new(State { idle: Vec::new(), jobs: Vec::new(), is_supervised: false }),
            has_room: Condvar::new(),
        };
        &POOL
    }

    /// As [`crate::extract::extract`], but a file that passes a limit or crashes its parser gets a flaw.
    /// Fails on an abort, or when no child can be had. Many threads may call it at once.
    pub fn extract(&'static self, path: &str, bytes: &[u8], control: &Control) -> Result<Extraction> {
        let flaw = match self.settle(path, bytes, None, control)? {
            Ok(extraction) => return Ok(extraction),
            Err(flaw) => flaw,
        };
        Ok(self.settle(path, bytes, Some(flaw), control)?.unwrap_or_else(|_| Extraction::flawed(flaw)))
    }

    /// Tries children until one answers, or dies in a way that is surely the file's doing, which gives its flaw.
    fn settle(
        &'static self,
        path: &str,
        bytes: &[u8],
        flaw: Option<Flaw>,
        control: &Control,
    ) -> Result<Result<Extraction, Flaw>> {
        let (mut tenancy, mut lost) = (Tenancy::Shared, 0);
        loop {
            let memory_bytes = if tenancy == Tenancy::Sole { MEMORY_BYTES } else { SHARED_MEMORY_BYTES };
            match self.attempt(&Request { path, bytes, memory_bytes, flaw }, tenancy, control)? {
                Outcome::Extracted(extraction) => return Ok(Ok(*extraction)),
                // A new child would take as long, so a file that ran out of time is not tried again.
                Outcome::Blamed(flaw) if tenancy == Tenancy::Sole || flaw == Flaw::TimeLimit => {
                    return Ok(Err(flaw));
                }
                Outcome::Blamed(_) => tenancy = Tenancy::Sole,
                Outcome::Lost(ending) => {
                    lost += 1;
                    if lost == MAX_LOST_CHILDREN {
                        return Err(failure(format!("ended {lost} times in a row, last with {ending}")));
                    }
                }
            }
        }
    }

    fn attempt(&'static self, request: &Request, tenancy: Tenancy, control: &Control) -> Result<Outcome> {
        let mut process = self.lease(request.bytes.len(), tenancy, control)?;
        let outcome = process.extract(request);
        let mut state = self.lock();
        state.jobs.retain(|job| !Arc::ptr_eq(&job.child, &process.handle));
        if tenancy == Tenancy::Shared && matches!(outcome, Ok(Outcome::Extracted(_))) {
            state.idle.push((process, Instant::now()));
        }
        drop(state);
        self.has_room.notify_one();
        control.check()?;
        outcome
    }

    /// Waits for room, then takes the child that was used last, whose queries are likeliest to be compiled.
    fn lease(&'static self, bytes: usize, tenancy: Tenancy, control: &Control) -> Result<Process> {
        let mut state = self.lock();
        control.check()?;
        while !state.has_room_for(bytes, tenancy) {
            state = self.has_room.wait_timeout(state, TICK).unwrap_or_else(PoisonError::into_inner).0;
            control.check()?;
        }
        if !state.is_supervised {
            let supervisor = thread::Builder::new().name("project-map-parsers".to_owned());
            supervisor
                .spawn(|| self.supervise())
                .map_err(|error| failure(format!("cannot be watched: {error}")))?;
            state.is_supervised = true;
            #[cfg(unix)]
            collect_children_at_exit();
        }
        let known = if tenancy == Tenancy::Shared { state.idle.pop() } else { None };
        let process = known.map_or_else(|| Process::start(state.jobs.len()), |(process, _)| Ok(process))?;
        state.jobs.push(Job { child: process.handle.clone(), tenancy, bytes, control: control.clone() });
        Ok(process)
    }

    /// Ends the children that are aborted, frozen or unused, until none is left. Their callers see a closed pipe.
    fn supervise(&self) {
        loop {
            thread::sleep(TICK);
            let mut state = self.lock();
            for job in &state.jobs {
                job.child.add_silence(TICK);
                if job.control.check().is_err() || job.child.is_frozen() {
                    let _ = job.child.end();
                }
            }
            let idle_time = if state.idle.len() > 1 { SPARE_IDLE_TIME } else { LAST_IDLE_TIME };
            if state.idle.first().is_some_and(|(_, since)| since.elapsed() > idle_time) {
                state.idle.remove(0);
            }
            if state.idle.is_empty() && state.jobs.is_empty() {
                state.is_supervised = false;
                return;
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn has_room_for(&self, bytes: usize, tenancy: Tenancy) -> bool {
        let seats = if tenancy == Tenancy::Sole { 1 } else { MAX_CHILDREN };
        let taken = self.jobs.iter().filter(|job| job.tenancy == tenancy).count();
        let in_flight: usize = self.jobs.iter().map(|job| job.bytes).sum();
        self.jobs.is_empty() || (taken < seats && in_flight + bytes <= MAX_BYTES_IN_FLIGHT)
    }
}

/// Children end by themselves once the host has, but would stay as zombies in a container with no `init`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn collect_children_at_exit() {
    extern "C" fn collect() {
        let mut state = Pool::shared().lock();
        state.idle.clear();
        state.jobs.iter().for_each(|job| drop(job.child.end()));
        // Held for good, so that no thread starts another child.
        std::mem::forget(state);
    }
    static REGISTER: std::sync::Once = std::sync::Once::new();
    // SAFETY: `collect` does not unwind, and uses only statics.
    REGISTER.call_once(|| _ = unsafe { libc::atexit(collect) });
}
