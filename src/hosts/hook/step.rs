//! What one event adds to the agent's context.

use std::time::Duration;

use super::{
    HookEvent,
    memory::{BlockState, Memory},
    transcript::Tail,
};
use crate::{
    config::InjectionMode,
    error::Error,
    hosts::{
        agents::{Dialect, Moment},
        unasked::{self, TIMEOUT, with_root_note},
    },
    inject::wording,
    project::Project,
    sync::readable_root_pair,
};

/// What a new process may need to load the index, which Pi has done before the prompt.
const START_UP: Duration = Duration::from_secs(1);
const BETWEEN_PARTS: &str = "\n\n";

/// The handling of one event.
pub(super) struct Step<'a> {
    pub project: &'a Project,
    pub dialect: &'static Dialect,
    pub event: &'a HookEvent,
    pub memory: &'a mut Memory,
    /// Whether the index can be expected to answer in time.
    pub can_search: bool,
}

/// What comes of it.
#[derive(Default)]
pub(super) struct Outcome {
    /// For the model, within the agent's limit.
    pub text: String,
    /// Whether the pairs or the index may have fallen behind.
    pub needs_refresh: bool,
}

impl Step<'_> {
    /// If the block `is_deferred`, it waits for the next event.
    pub fn run(mut self, is_deferred: bool) -> Outcome {
        let moment = self.event.moment;
        let needs_refresh = matches!(moment, Moment::Start | Moment::AfterWrite);
        let mut outcome = Outcome { text: String::new(), needs_refresh };
        match moment {
            Moment::Start => self.start(),
            Moment::Prompt => outcome = self.prompt(),
            Moment::Reply => self.memory.record(&self.event.text),
            Moment::Summary => self.memory.said.clear(),
            Moment::BeforeWrite | Moment::AfterWrite if !self.can_search => {}
            Moment::BeforeWrite => self.memory.edits.before_writing(self.project, &self.event.files),
            Moment::AfterWrite => outcome.text = self.after_write(),
        }
        let can_carry = match moment {
            Moment::Start => !is_deferred,
            Moment::Prompt | Moment::AfterWrite => self.dialect.saves_block,
            Moment::Reply | Moment::Summary | Moment::BeforeWrite => false,
        };
        if self.memory.block == BlockState::Owed && can_carry && self.can_search {
            self.add_block(&mut outcome.text);
        }
        outcome
    }

    fn start(&mut self) {
        if !self.event.is_resumed {
            self.memory.forget();
        } else if self.memory.block == BlockState::Unknown || !self.dialect.saves_block {
            self.memory.block = BlockState::Owed;
        }
    }

    fn prompt(&mut self) -> Outcome {
        self.look_for_compaction();
        let outcome = if self.can_search { self.bundle() } else { Outcome::default() };
        // After a search that was late, another would only add its own wait.
        self.can_search &= !outcome.needs_refresh;
        self.memory.record(&self.event.text);
        self.memory.record(&outcome.text);
        // What the user has changed meanwhile is not the agent's doing.
        if self.can_search && self.dialect.event_at(Moment::BeforeWrite).is_none() {
            self.memory.edits.begin(self.project);
        } else {
            self.memory.edits.end();
        }
        outcome
    }

    fn bundle(&self) -> Outcome {
        let recorded = self.tail(0).map(|tail| tail.conversation()).unwrap_or_default();
        let conversation = [recorded.as_str(), &self.event.conversation, &self.memory.said].concat();
        let bundle = unasked::bundle(self.project, &self.event.text, conversation, START_UP);
        let needs_refresh = matches!(bundle, Err(Error::Aborted));
        let text = bundle.ok().flatten().map(|bundle| bundle.text).unwrap_or_default();
        Outcome { text: whole_lines(&text, self.dialect.max_bytes).to_owned(), needs_refresh }
    }

    fn after_write(&mut self) -> String {
        self.look_for_compaction();
        if !self.event.files.is_empty() {
            self.memory.edits.begin_late(self.project, &self.event.files);
        }
        let note = self.memory.edits.breakage(self.project);
        note.map(|note| with_root_note(self.project, &note.text, "\n")).unwrap_or_default()
    }

    /// Puts the block before `text`, if it is ready in time and both fit.
    fn add_block(&mut self, text: &mut String) {
        let max_bytes = self.dialect.max_bytes;
        let block = match self.project.config.prompt_injection_mode {
            InjectionMode::Off => None,
            InjectionMode::Advisory => readable_root_pair(&self.project.root)
                .map(|pair| with_root_note(self.project, &wording::available(&pair), "\n")),
            InjectionMode::Strong | InjectionMode::Strict => {
                unasked::within(TIMEOUT, self.project, move |project| project.brief_block(max_bytes))
                    .ok()
                    .flatten()
            }
        };
        let Some(block) = block else { return };
        let both = if text.is_empty() { block } else { [&block, BETWEEN_PARTS, text].concat() };
        if both.len() <= max_bytes {
            (*text, self.memory.block) = (both, BlockState::Sent);
        }
    }

    fn look_for_compaction(&mut self) {
        if !self.dialect.transcript.as_ref().is_some_and(|format| format.is_sole_sign) {
            return;
        }
        let Some(tail) = self.tail(self.memory.searched.unwrap_or(0)) else { return };
        if tail.compaction().is_some() {
            self.memory.forget();
        }
        self.memory.searched = Some(tail.end());
    }

    fn tail(&self, from: u64) -> Option<Tail> {
        Tail::read(self.dialect.transcript.as_ref()?, self.event.transcript.as_ref()?, from)
    }
}

/// The lines of `text` that fit in `max_bytes`. A budget counts characters, and some scripts take three bytes for one.
fn whole_lines(text: &str, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    &text[..memchr::memrchr(b'\n', &text.as_bytes()[..=max_bytes]).unwrap_or(0)]
}
