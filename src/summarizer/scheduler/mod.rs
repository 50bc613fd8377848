//! Asks a model about items: in parallel, within the cap, and again only for what is missing.

mod settle;

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::FuturesUnordered};
use rustc_hash::FxHashSet;

use super::{
    item::Item,
    plan::Plan,
    prompt::{self, Known},
    summary::Summary,
};
use crate::{
    error::{Error, Result},
    llm::{self, Failure, Limiter, Limits, Llm, Request, Usage},
    model::{Control, File, Phase},
};

/// Room in a reply for reasoning, which counts against its limit. What is not used is not billed.
const REASONING_TOKENS: usize = 4000;
/// A model with a small window is mostly a small, slow one, which fills any room that it is given with babble.
const SMALL_WINDOW: usize = 16_000;
const SMALL_REASONING_TOKENS: usize = 128;
/// What a server that ignores our limit on a reply is taken to write at most.
const UNLIMITED_REPLY_TOKENS: usize = 32_000;
/// Calls in a row that gave nothing, after which more would only waste money.
const MAX_FRUITLESS_CALLS: usize = 16;
/// How often the abort flag and the limiter are looked at.
const TICK: Duration = Duration::from_millis(20);
/// How long a run that must stop waits for replies that are already paid for.
const ABORT_GRACE: Duration = Duration::from_millis(50);
const FAILURE_GRACE: Duration = Duration::from_secs(1);

/// A model, and the bounds on its use in one run.
#[derive(Clone, Copy)]
pub struct Scheduler<'a> {
    /// The model.
    pub llm: &'a dyn Llm,
    /// Its limits, with the user's settings applied.
    pub limits: Limits,
    /// The most tokens that the run may spend.
    pub max_tokens: usize,
    /// Abort and progress.
    pub control: &'a Control,
}

impl Scheduler<'_> {
    /// Asks about the items of `plan` in order, and hands each reply's summaries to `keep` as it arrives.
    pub(super) fn ask<'i>(
        self,
        plan: &'i Plan,
        files: &[File],
        keep: &mut dyn FnMut(Vec<(&'i Item, Summary)>),
    ) -> Result<Usage> {
        let mut run = Run {
            scheduler: self,
            files,
            keep,
            total: plan.items.len(),
            known: plan.known.clone(),
            in_flight: FxHashSet::default(),
            queue: VecDeque::from([Job {
                items: plan.items.iter().collect(),
                attempts: 0,
                faults: 0,
                was_cut_off: false,
            }]),
            limiter: Limiter::new(self.limits.concurrency),
            capacity: self.limits.window,
            max_reply_tokens: usize::MAX,
            reasoning_tokens: if self.limits.window < SMALL_WINDOW {
                SMALL_REASONING_TOKENS
            } else {
                REASONING_TOKENS
            },
            reserved: 0,
            overrun: 0,
            unseen: 0,
            fruitless_calls: 0,
            has_replied: false,
            is_capped: false,
            last_failure: None,
            usage: Usage::default(),
        };
        let outcome = match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => {
                let outcome = runtime.block_on(run.drive());
                // Dropping the runtime would wait for a name lookup that is stuck.
                runtime.shutdown_background();
                outcome
            }
            Err(error) => Err(Error::Llm(format!("could not start the model's client: {error}"))),
        };
        self.llm.note_usage(&run.usage);
        outcome.and_then(|()| run.finish())
    }
}

/// Items that wait for a call, and what they have been through.
#[derive(Clone)]
struct Job<'i> {
    items: Vec<&'i Item>,
    /// Calls that the model answered without them, or turned down.
    attempts: u32,
    /// Calls that the server or the network lost.
    faults: u32,
    was_cut_off: bool,
}

struct Call<'i> {
    job: Job<'i>,
    request: Request,
    /// The most that it should cost, held against the cap while it runs.
    reserved: usize,
    started: Instant,
}

struct Run<'a, 'i> {
    scheduler: Scheduler<'a>,
    files: &'a [File],
    keep: &'a mut dyn FnMut(Vec<(&'i Item, Summary)>),
    total: usize,
    known: Known,
    /// The paths that running calls ask about.
    in_flight: FxHashSet<&'i str>,
    queue: VecDeque<Job<'i>>,
    limiter: Limiter,
    /// The size of a call, and the limit on a reply, that the model is believed to take. Overflows lower both.
    capacity: usize,
    max_reply_tokens: usize,
    /// Grows when reasoning leaves no room for an answer.
    reasoning_tokens: usize,
    reserved: usize,
    /// The most by which a call was billed above our ceiling for its prompt and our limit on its reply.
    overrun: usize,
    /// The replies that calls which timed out may have been billed for.
    unseen: usize,
    fruitless_calls: usize,
    has_replied: bool,
    is_capped: bool,
    last_failure: Option<Failure>,
    usage: Usage,
}

impl<'i> Run<'_, 'i> {
    async fn drive(&mut self) -> Result<()> {
        let Scheduler { llm, limits, control, .. } = self.scheduler;
        let mut running = FuturesUnordered::new();
        control.report(Phase::Summarize, 0, self.total);
        let error = loop {
            if let Err(aborted) = control.check() {
                break aborted;
            }
            while self.limiter.admits(running.len())
                && let Some(call) = self.next_call()
            {
                running.push(async move { (llm::call(llm, &call.request, limits.timeout).await, call) });
            }
            if running.is_empty() {
                if self.queue.is_empty() || self.is_stopped() {
                    return Ok(());
                }
                tokio::time::sleep(TICK).await;
            } else if let Ok(Some((outcome, call))) = tokio::time::timeout(TICK, running.next()).await
                && let Err(error) = self.settle(call, outcome)
            {
                break error;
            }
        };
        let grace = if matches!(error, Error::Aborted) { ABORT_GRACE } else { FAILURE_GRACE };
        let _ = tokio::time::timeout(grace, async {
            while let Some((outcome, call)) = running.next().await {
                let _ = self.settle(call, outcome);
            }
        })
        .await;
        Err(error)
    }

    fn is_stopped(&self) -> bool {
        self.is_capped || self.fruitless_calls >= MAX_FRUITLESS_CALLS
    }

    /// Takes the next call off the queue, if it waits for no other and the cap has room for the most that it can cost.
    fn next_call(&mut self) -> Option<Call<'i>> {
        if self.is_stopped() {
            return None;
        }
        let waiting = self.queue.front_mut()?;
        let committed =
            self.usage.tokens().saturating_add(self.reserved).saturating_add(self.overrun + self.unseen);
        let left = self.scheduler.max_tokens.saturating_sub(committed);
        // Until a reply shows that the server heeds our limit, calls overlap only if the cap has room for unlimited replies.
        if !self.has_replied && self.reserved > 0 && left < UNLIMITED_REPLY_TOKENS * (self.usage.calls + 1) {
            return None;
        }
        let room = |items: &[&Item]| {
            let window = self.scheduler.limits.window.saturating_sub(prompt::input_ceiling(items));
            let floor = prompt::reply_floor(items);
            let wanted = if waiting.was_cut_off { 2 * floor } else { floor } + self.reasoning_tokens;
            wanted.min(window).min(self.max_reply_tokens).max(floor)
        };
        let mut items = &waiting.items[..prompt::fit(&waiting.items, self.capacity).max(1)];
        if items.iter().flat_map(|item| &item.parts).any(|part| self.in_flight.contains(part.as_str())) {
            return None;
        }
        if prompt::input_ceiling(items) + room(items) > left {
            // Running calls will hand back most of what they hold.
            if self.reserved > 0 {
                return None;
            }
            items = &items[..prompt::fit(items, left)];
            if items.is_empty() {
                self.is_capped = true;
                return None;
            }
        }
        let ceiling = prompt::input_ceiling(items);
        let request = prompt::request(items, &self.known, room(items).min(left - ceiling));
        let job = Job { items: waiting.items.drain(..request.items.len()).collect(), ..*waiting };
        if waiting.items.is_empty() {
            self.queue.pop_front();
        }
        let reserved = ceiling + request.max_tokens + self.overrun;
        self.reserved += reserved;
        self.usage.calls += 1;
        self.in_flight.extend(job.items.iter().map(|item| item.path.as_str()));
        Some(Call { job, request, reserved, started: Instant::now() })
    }
}
