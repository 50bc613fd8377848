//! Tells what a failed call means. Providers disagree on statuses, so the words count too.

use std::{sync::LazyLock, time::Duration};

use regex::{Regex, RegexSet};

use super::wait;
use crate::text;

const MAX_MESSAGE_CHARS: usize = 400;
const MAX_EVIDENCE_BYTES: usize = 4000;

/// A call that gave no reply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    /// What can be done about it.
    pub kind: FailureKind,
    /// The provider's words, on one line and without credentials.
    pub message: String,
    /// How long the provider asked us to wait.
    pub retry_after: Option<Duration>,
}

/// What can be done about a [`Failure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailureKind {
    /// A bad key, spent credit or an unknown model: no call can succeed.
    Fatal,
    /// A rate limit, or an overloaded or starting server: all calls must wait.
    Busy,
    /// The request is too large: a smaller one may fit.
    Overflow,
    /// The provider will not take this request: one with other items may pass.
    Rejected,
    /// A 5xx that names no cause: the same request may succeed later.
    ServerFault,
    /// A network fault, or a response that makes no sense.
    Transient,
    /// No answer in time. The call may still have been billed.
    TimedOut,
}

/// Words that settle the kind whatever the status is. The first row that matches wins.
const WORDS: [(FailureKind, &str); 8] = [
    // OpenRouter's 402 while other calls hold the credit.
    (FailureKind::Busy, "in.flight.(?:requests|budget)"),
    (
        FailureKind::Fatal,
        "insufficient.(?:quota|credit|balance|funds)|credit.balance|(?:spend|usage).limit|billing.(?:error|cycle)|\
         out of credit|credits are depleted|(?:requests|tokens|model)PerDay",
    ),
    (
        FailureKind::Overflow,
        "context.(?:length|size|window|limit)|(?:prompt|input) is too long|request.(?:entity.)?too.large|\
         exceeded model token limit|input token count.{0,20}exceeds|range of max_tokens|\
         max_(?:completion_)?tokens.{0,40}(?:too large|maximum|at most|less than)",
    ),
    // Google words its limits by the minute as others word spent credit.
    (FailureKind::Busy, "resource.exhausted|PerMinute|please retry in"),
    (FailureKind::Fatal, "exceeded.(?:your.)?current.quota|payment required"),
    (FailureKind::Rejected, "content.(?:filter|policy|management)|moderation|flagged"),
    (
        FailureKind::Fatal,
        "(?:invalid|incorrect|missing|no|bad|expired).(?:x-)?api.?key|api.?key.{0,20}(?:invalid|not valid|expired)|\
         authentication|unauthori[sz]ed|model.not.found",
    ),
    (
        FailureKind::Busy,
        "rate.?limit|too many requests|throttl|overloaded|server.busy|high demand|at capacity|loading model",
    ),
];

static WORD_SET: LazyLock<RegexSet> = LazyLock::new(|| {
    RegexSet::new(WORDS.map(|(_, words)| format!("(?i){words}"))).expect("the patterns are valid")
});

/// SDKs put the status at the start of their messages, or after a word for it.
static STATUS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)(?:^|(?:status|http|error|code)[ :(]{1,3})([45][0-9]{2})\b")
        .expect("the pattern is valid")
});

impl Failure {
    /// A failure of a known kind.
    pub fn new(kind: FailureKind, message: &str) -> Self {
        Self { kind, message: text::safe_line(message, MAX_MESSAGE_CHARS), retry_after: None }
    }

    /// A failure known by its message, and perhaps by an HTTP status and the wait that the headers ask for.
    pub fn classify(status: Option<u16>, message: &str, retry_after: Option<Duration>) -> Self {
        let evidence = &message[..message.floor_char_boundary(MAX_EVIDENCE_BYTES)];
        let status = status.or_else(|| STATUS.captures(evidence)?[1].parse().ok());
        let retry_after = retry_after.or_else(|| wait::in_words(evidence));
        let by_words = WORD_SET.matches(evidence).iter().next().map(|row| WORDS[row].0);
        let kind = match (status, by_words) {
            (Some(401), _) => FailureKind::Fatal,
            (_, Some(kind)) => kind,
            (Some(429 | 529), _) => FailureKind::Busy,
            (Some(402 | 503), _) if retry_after.is_some() => FailureKind::Busy,
            (Some(300..400 | 402..=405 | 407), _) => FailureKind::Fatal,
            (Some(413), _) => FailureKind::Overflow,
            (Some(408 | 409 | 500..), _) => FailureKind::ServerFault,
            (Some(400..500), _) => FailureKind::Rejected,
            _ => FailureKind::Transient,
        };
        Self { retry_after, ..Self::new(kind, message) }
    }
}
