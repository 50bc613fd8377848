//! Keeps a mapped project's pairs true in the background. Changes that come during a refresh share the next one.

use std::{
    sync::{Arc, Condvar, Mutex, PoisonError},
    thread,
    time::{Duration, Instant},
};

use super::lock;
use crate::{
    error::Result,
    hosts::unasked,
    model::Control,
    project::{Project, STACK_BYTES, has_root_pair},
};

/// How often a waiter looks at its abort flag.
const ABORT_CHECK: Duration = Duration::from_millis(50);

/// Whether the maps reflect the changes that we know of.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) enum Freshness {
    #[default]
    Fresh,
    Updating,
    /// For this git operation, whose half-made tree is not worth mapping.
    Paused(&'static str),
    Failed(String),
}

#[derive(Default)]
pub(super) struct Refresher {
    queue: Mutex<Queue>,
    ended: Condvar,
    control: Control,
}

#[derive(Default)]
struct Queue {
    is_owed: bool,
    /// The project to refresh next, with its latest config.
    next: Option<Project>,
    /// A worker runs exactly while this is `Updating`.
    freshness: Freshness,
}

impl Refresher {
    /// Notes that files may have changed.
    pub fn owe(&self) {
        lock(&self.queue).is_owed = true;
    }

    /// Begins the refresh that is owed, if one is.
    pub fn start(self: &Arc<Self>, project: &Project) {
        let mut queue = lock(&self.queue);
        // A patch would walk an unmapped folder before it gave up.
        if !std::mem::take(&mut queue.is_owed) || !has_root_pair(&project.root) {
            return;
        }
        queue.next = Some(Project { control: self.control.clone(), ..project.clone() });
        if queue.freshness == Freshness::Updating {
            return;
        }
        let refresher = self.clone();
        queue.freshness = match thread::Builder::new().stack_size(STACK_BYTES).spawn(move || refresher.work())
        {
            Ok(_) => Freshness::Updating,
            Err(error) => Freshness::Failed(error.to_string()),
        };
    }

    /// Waits until no refresh runs, or for `timeout` at most.
    pub fn wait(&self, control: &Control, timeout: Option<Duration>) -> Result<()> {
        let start = Instant::now();
        let mut queue = lock(&self.queue);
        while queue.freshness == Freshness::Updating && timeout.is_none_or(|most| start.elapsed() < most) {
            control.check()?;
            queue = self.ended.wait_timeout(queue, ABORT_CHECK).unwrap_or_else(PoisonError::into_inner).0;
        }
        Ok(())
    }

    /// The control of background work, which ends with the session.
    pub fn control(&self) -> Control {
        self.control.clone()
    }

    /// Gives up the running refresh, and any later one.
    pub fn stop(&self) {
        self.control.abort();
    }

    pub fn freshness(&self) -> Freshness {
        lock(&self.queue).freshness.clone()
    }

    /// Notes that another operation has written every pair, so that an earlier failure no longer counts.
    pub fn forget_failure(&self) {
        let mut queue = lock(&self.queue);
        if matches!(queue.freshness, Freshness::Failed(_)) {
            queue.freshness = Freshness::Fresh;
        }
    }

    fn work(&self) {
        let mut outcome = Freshness::Fresh;
        let mut queue = lock(&self.queue);
        while let Some(project) = queue.next.take() {
            drop(queue);
            outcome = refresh(&project);
            queue = lock(&self.queue);
        }
        queue.is_owed |= matches!(outcome, Freshness::Paused(_));
        queue.freshness = outcome;
        self.ended.notify_all();
    }
}

fn refresh(project: &Project) -> Freshness {
    match unasked::refresh(project) {
        Ok(operation) => operation.map_or(Freshness::Fresh, Freshness::Paused),
        Err(error) => Freshness::Failed(error.to_string()),
    }
}
