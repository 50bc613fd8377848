//! Paces all the calls of a run together, so that one 429 holds every call back.

use std::time::{Duration, Instant};

use super::{Failure, FailureKind};

/// The longest pause that we choose, and the longest that a provider may ask for.
const MAX_OWN_PAUSE: Duration = Duration::from_secs(30);
const MAX_ASKED_PAUSE: Duration = Duration::from_secs(120);

/// How many calls may run, and from when.
#[derive(Debug)]
pub struct Limiter {
    concurrency: usize,
    max_concurrency: usize,
    resume_at: Instant,
    /// Failures since the last reply. Calls that were in flight together count once.
    setbacks: u32,
    last_setback: Option<Instant>,
}

impl Limiter {
    /// A limiter that lets up to `concurrency` calls run at once.
    pub fn new(concurrency: usize) -> Self {
        let concurrency = concurrency.max(1);
        Self {
            concurrency,
            max_concurrency: concurrency,
            resume_at: Instant::now(),
            setbacks: 0,
            last_setback: None,
        }
    }

    /// Whether one more call may start beside the `running` ones.
    pub fn admits(&self, running: usize) -> bool {
        running < self.concurrency && Instant::now() >= self.resume_at
    }

    /// Notes that the server answered.
    pub fn recover(&mut self) {
        self.setbacks = 0;
        self.concurrency = self.max_concurrency.min(self.concurrency + 1);
    }

    /// Slows down after the call that began at `started` failed. Returns whether waiting can still help.
    pub fn back_off(&mut self, failure: &Failure, started: Instant) -> bool {
        let now = Instant::now();
        if self.last_setback.is_none_or(|last| started >= last) {
            self.setbacks += 1;
            self.last_setback = Some(now);
            self.concurrency = self.concurrency.div_ceil(2);
        }
        let (first_pause, max_setbacks) = patience(failure.kind);
        let asked = failure.retry_after.unwrap_or_default();
        if asked > MAX_ASKED_PAUSE || self.setbacks > max_setbacks {
            return false;
        }
        // A provider's own figure is for one call, and may be a few milliseconds each time.
        let own = MAX_OWN_PAUSE.min(first_pause * (1 << self.setbacks.saturating_sub(1)));
        self.resume_at = self.resume_at.max(now + own.max(asked));
        true
    }
}

/// The first pause after a failure of this kind, which then doubles, and how many pauses in a row are sat out.
fn patience(kind: FailureKind) -> (Duration, u32) {
    let (milliseconds, pauses) = match kind {
        // Two minutes in all outlast a limit that is counted by the minute.
        FailureKind::Busy => (1000, 8),
        // Half a minute, for a server that restarts.
        FailureKind::ServerFault => (250, 7),
        // Each has cost a whole time-out.
        FailureKind::TimedOut => (250, 2),
        // Mostly a wrong address or a server that is not running, of which the user should hear soon.
        _ => (250, 4),
    };
    (Duration::from_millis(milliseconds), pauses)
}
