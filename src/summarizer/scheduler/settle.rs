//! What a run makes of each reply and failure, and how it ends.

use super::{Call, Job, REASONING_TOKENS, Run};
use crate::{
    error::{Error, Result},
    llm::{Failure, FailureKind, Reply, Usage},
    model::Phase,
    summarizer::{prompt, reply},
    text,
};

const MAX_REASONING_TOKENS: usize = 12_000;
const MAX_ATTEMPTS: u32 = 3;
/// As many as the limiter sits out, so that it is the one to end a run on a server that is down.
const MAX_FAULTS: u32 = 8;

impl<'i> Run<'_, 'i> {
    pub(super) fn settle(&mut self, call: Call<'i>, outcome: Result<Reply, Failure>) -> Result<()> {
        self.reserved -= call.reserved;
        for item in &call.job.items {
            self.in_flight.remove(item.path.as_str());
        }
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
        let output = counted(reply.output_tokens).unwrap_or_else(|| text::estimate_tokens(&reply.text));
        self.usage.input_tokens += input;
        self.usage.output_tokens += output;
        let excess = input.saturating_sub(prompt::input_ceiling(&job.items));
        self.overrun = self.overrun.max(excess + output.saturating_sub(request.max_tokens));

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
        self.known.extend(answered.iter().map(|(item, summary)| (item.path.clone(), summary.text.clone())));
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
            kind @ (FailureKind::Busy
            | FailureKind::ServerFault
            | FailureKind::Transient
            | FailureKind::TimedOut) => {
                if kind == FailureKind::TimedOut {
                    self.usage.input_tokens += prompt::input_tokens(&request);
                    self.unseen += request.max_tokens;
                }
                if !self.limiter.back_off(failure, started) {
                    return Err(self.error());
                }
                job.faults += u32::from(kind != FailureKind::Busy);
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

    pub(super) fn finish(mut self) -> Result<Usage> {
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
