//! Asks a model about items: in parallel, within the cap, and again only for what is missing.

use std::{
    collections::VecDeque,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream::FuturesUnordered};

use super::{item::Item, prompt, reply, summary::Summary};
use crate::{
    error::{Error, Result},
    llm::{self, Failure, FailureKind, Limiter, Limits, Llm, Reply, Request, Usage},
    model::{Control, File, Phase},
    text,
};

/// Room in a reply for reasoning, which counts against its limit. What is not used is not billed.
const REASONING_TOKENS: usize = 4000;
const MAX_REASONING_TOKENS: usize = 12_000;
/// A model with a small window is mostly a small, slow one, which fills any room that it is given with babble.
const SMALL_WINDOW: usize = 16_000;
const SMALL_REASONING_TOKENS: usize = 128;
const MAX_ATTEMPTS: u32 = 3;
const MAX_FAULTS: u32 = 5;
/// Calls in a row that gave nothing, after which more would only waste money.
const MAX_FRUITLESS_CALLS: usize = 16;
/// How often the abort flag and the limiter are looked at.
pub(super) const TICK: Duration = Duration::from_millis(20);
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
    /// Asks about `items` in order, and hands each reply's summaries to `keep` as it arrives.
    pub(super) fn ask<'i>(
        self,
        items: &[&'i Item],
        files: &[File],
        keep: &mut dyn FnMut(Vec<(&'i Item, Summary)>),
    ) -> Result<Usage> {
        let mut run = Run {
            scheduler: self,
            files,
            keep,
            total: items.len(),
            queue: VecDeque::from([Job {
                items: items.to_vec(),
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
    queue: VecDeque<Job<'i>>,
    limiter: Limiter,
    /// The size of a call, and the limit on a reply, that the model is believed to take. Overflows lower both.
    capacity: usize,
    max_reply_tokens: usize,
    /// Grows when reasoning leaves no room for an answer.
    reasoning_tokens: usize,
    reserved: usize,
    /// The most by which a call's prompt was billed above our ceiling for it.
    overrun: usize,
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

    /// Takes the next call off the queue, if the cap has room for the most that it can cost.
    fn next_call(&mut self) -> Option<Call<'i>> {
        if self.is_stopped() {
            return None;
        }
        let waiting = self.queue.front_mut()?;
        let committed = self.usage.tokens().saturating_add(self.reserved).saturating_add(self.overrun);
        let left = self.scheduler.max_tokens.saturating_sub(committed);
        let room = |items: &[&Item]| {
            let window = self.scheduler.limits.window.saturating_sub(prompt::input_ceiling(items));
            let wanted =
                (prompt::reply_floor(items) << u8::from(waiting.was_cut_off)) + self.reasoning_tokens;
            wanted.min(window).min(self.max_reply_tokens).max(prompt::reply_floor(items))
        };
        let mut items = &waiting.items[..prompt::fit(&waiting.items, self.capacity).max(1)];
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
        let request = prompt::request(items, room(items).min(left - ceiling));
        let job = Job { items: waiting.items.drain(..request.items.len()).collect(), ..*waiting };
        if waiting.items.is_empty() {
            self.queue.pop_front();
        }
        let reserved = ceiling + request.max_tokens + self.overrun;
        self.reserved += reserved;
        self.usage.calls += 1;
        Some(Call { job, request, reserved, started: Instant::now() })
    }

    fn settle(&mut self, call: Call<'i>, outcome: Result<Reply, Failure>) -> Result<()> {
        self.reserved -= call.reserved;
        match outcome {
            Ok(reply) => {
                self.take_reply(call, &reply);
                Ok(())
            }
            Err(failure) => self.take_failure(call, failure),
        }
    }

    fn take_reply(&mut self, Call { mut job, request, .. }: Call<'i>, reply: &Reply) {
        self.limiter.recover();
        self.has_replied = true;
        // Some servers report zero for what they do not count.
        let counted =
            |tokens: Option<usize>| tokens.filter(|&tokens| tokens > 0).map(|tokens| tokens.min(1 << 30));
        let input = counted(reply.input_tokens).unwrap_or_else(|| prompt::input_tokens(&request));
        self.usage.input_tokens += input;
        self.usage.output_tokens +=
            counted(reply.output_tokens).unwrap_or_else(|| text::estimate_tokens(&reply.text));
        self.overrun = self.overrun.max(input.saturating_sub(prompt::input_ceiling(&job.items)));

        let summaries = reply::parse(reply, &job.items, self.files);
        let mut answered = Vec::new();
        for (item, summary) in std::mem::take(&mut job.items).into_iter().zip(summaries) {
            match summary {
                Some(summary) => answered.push((item, summary)),
                None => job.items.push(item),
            }
        }
        // A call that did a third of its work is progress, and repeating such calls costs three times at most.
        job.attempts += u32::from(answered.len() * 2 < job.items.len());
        job.was_cut_off |= reply.is_cut_off;
        if reply.is_cut_off && reply::without_thoughts(&reply.text).trim().is_empty() {
            self.reasoning_tokens = (self.reasoning_tokens * 3).clamp(REASONING_TOKENS, MAX_REASONING_TOKENS);
        }
        if answered.is_empty() {
            self.fruitless_calls += 1;
            return self.retry_in_halves(job);
        }
        self.fruitless_calls = 0;
        self.usage.summarized += answered.len();
        (self.keep)(answered);
        self.scheduler.control.report(Phase::Summarize, self.usage.summarized, self.total);
        self.retry(job);
    }

    fn take_failure(
        &mut self,
        Call { mut job, request, started, .. }: Call<'i>,
        failure: Failure,
    ) -> Result<()> {
        let failure = &*self.last_failure.insert(failure);
        match failure.kind {
            FailureKind::Fatal => return Err(self.error()),
            FailureKind::Overflow => {
                self.max_reply_tokens = self.max_reply_tokens.min(request.max_tokens / 2);
                if job.items.len() > 1 {
                    self.capacity =
                        self.capacity.min(prompt::size(&job.items[..job.items.len().div_ceil(2)]));
                } else {
                    job.attempts += u32::from(request.max_tokens <= prompt::reply_floor(&job.items));
                    self.fruitless_calls += 1;
                }
                self.retry(job);
            }
            FailureKind::Rejected => {
                job.attempts += 1;
                self.fruitless_calls += 1;
                self.retry_in_halves(job);
            }
            kind @ (FailureKind::RateLimited | FailureKind::Transient | FailureKind::TimedOut) => {
                if kind == FailureKind::TimedOut {
                    self.usage.input_tokens += prompt::input_tokens(&request);
                }
                if !self.limiter.back_off(failure, started) {
                    return Err(self.error());
                }
                job.faults += u32::from(kind != FailureKind::RateLimited);
                // A slow model may finish half in time.
                if kind == FailureKind::TimedOut { self.retry_in_halves(job) } else { self.retry(job) }
            }
        }
        Ok(())
    }

    fn retry(&mut self, job: Job<'i>) {
        if !job.items.is_empty() && job.attempts < MAX_ATTEMPTS && job.faults < MAX_FAULTS {
            self.queue.push_front(job);
        }
    }

    /// One item can spoil a whole call, so the others get a chance without it.
    fn retry_in_halves(&mut self, mut job: Job<'i>) {
        let second = Job { items: job.items.split_off(job.items.len().div_ceil(2)), ..job };
        self.retry(second);
        self.retry(job);
    }

    fn error(&self) -> Error {
        let Some(failure) = &self.last_failure else { return Error::Llm("the model failed".into()) };
        let wait = failure.retry_after.map(|wait| format!(" It asks to wait {} s.", wait.as_secs()));
        Error::Llm(format!(
            "the model failed: {}.{} The maps are usable, finished summaries are kept, and {} still owed.",
            failure.message.trim_end_matches('.'),
            wait.unwrap_or_default(),
            match self.total - self.usage.summarized {
                1 => "1 is".to_owned(),
                owed => format!("{owed} are"),
            }
        ))
    }

    fn finish(mut self) -> Result<Usage> {
        self.usage.owed = self.total - self.usage.summarized;
        if self.usage.owed == 0 {
            return Ok(self.usage);
        }
        if !self.has_replied && !self.is_capped {
            return Err(self.error());
        }
        let owed = text::count(self.usage.owed, "summary");
        self.usage.notice = Some(match (self.is_capped, &self.last_failure) {
            (true, _) => format!(
                "Stopped at the cap of {} tokens with {owed} still owed. Run `init` again to go on, or raise \
                 --llm-max-tokens (llmMaxTokens). Nothing is paid for twice.",
                self.scheduler.max_tokens
            ),
            (false, failure) => format!(
                "The model gave no usable reply for {owed}{}. Run `init` again to retry, or choose another model.",
                failure
                    .as_ref()
                    .map(|failure| format!(" (last failure: {})", failure.message))
                    .unwrap_or_default()
            ),
        });
        Ok(self.usage)
    }
}
