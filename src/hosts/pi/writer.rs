//! The model that writes summaries in Pi: which one it is, its limits, and what the session may still spend on it.

use super::{
    Step,
    consent::{self, Choices, Summaries},
    lock,
    protocol::{Model, Question},
    tools::Halt,
};
use crate::{
    config::Config,
    error::{Error, Result},
    llm::Limits,
    project::{InitResult, Project},
    text,
};

/// Pi keeps this much of every window back, and cuts the limit on a reply to fit the rest.
const RESERVED_TOKENS: usize = 4096;
/// Room for the longest outline, the task and a reply.
const MIN_USABLE_TOKENS: usize = 2048;

impl Step<'_> {
    pub(super) fn offer_summaries(&mut self, project: &Project) -> Result<(), Halt> {
        let is_open = Choices::of(&project.root).summaries == Summaries::Unasked;
        let Some(model) = self.model.as_ref().filter(|model| is_open && model.check_window().is_ok()) else {
            return Ok(());
        };
        let summaries = match self.answers.summaries.as_deref() {
            None => {
                let usage = self.preview(project, Some(model))?.usage;
                if usage.calls == 0 {
                    return Ok(());
                }
                return Err(Halt::Asks(consent::summaries_question(model, &usage, self.cap())));
            }
            Some(consent::SUMMARIES) => Summaries::By(model.name.clone()),
            Some(consent::NO_SUMMARIES) => Summaries::Off,
            Some(_) => return Ok(()),
        };
        Ok(Choices::change(&project.root, |choices| choices.summaries = summaries)?)
    }

    /// The model that the user chose for summaries. Without a UI, only the environment or their config chooses.
    pub(super) fn writer(&self, project: &Project) -> Result<Option<Model>, Halt> {
        let configured = self.state().configured_model();
        let name = match (configured, Choices::of(&project.root).summaries) {
            (Some(name), _) => name,
            (None, Summaries::By(name)) if self.has_ui => name,
            _ => return Ok(None),
        };
        let Some(found) = &self.answers.writer else { return Err(Halt::Asks(Question::Writer { name })) };
        let unknown = || {
            Error::Llm(format!(
                "Pi has no model \"{}\" for summaries. The user can name one from `pi --list-models` as provider/name \
                 in PI_MAP_MODEL, or unset that and choose with /project-map summaries.",
                text::safe_line(&name, 100)
            ))
        };
        let model = found.first().ok_or_else(unknown)?;
        model.check_window()?;
        Ok(Some(model.clone()))
    }

    pub(super) fn preview(&self, project: &Project, writer: Option<&Model>) -> Result<InitResult> {
        writer.map_or_else(|| project.preview_init(), |model| self.with_model(project, model).preview_init())
    }

    /// Runs `work` with `model`, and books what it spent however it ends.
    pub(super) fn spending<T>(
        &mut self,
        project: &Project,
        model: &Model,
        work: impl FnOnce(&Project) -> T,
    ) -> T {
        let _turn = lock(&self.session.spending_lock);
        let outcome = work(&self.with_model(project, model));
        if self.link.llm.spent() > 0 {
            let mut state = self.state();
            state.saved.spent += self.link.llm.spent();
            self.actions.saved = Some(state.saved.clone());
        }
        outcome
    }

    fn with_model(&self, project: &Project, model: &Model) -> Project {
        let mut project = Project { llm: Some(self.link.llm.clone()), ..project.clone() };
        project.config.llm_max_tokens = self.cap().saturating_sub(self.state().saved.spent);
        model.set_limits(&mut project.config);
        project
    }

    /// The most tokens that the whole session may spend.
    pub(super) fn cap(&self) -> usize {
        self.state().first_config.as_ref().map_or(0, |config| config.llm_max_tokens)
    }
}

impl Model {
    /// Fails if Pi would leave the model no room to reply.
    fn check_window(&self) -> Result<()> {
        let least = RESERVED_TOKENS + MIN_USABLE_TOKENS;
        if self.window == 0 || self.window >= least {
            return Ok(());
        }
        Err(Error::Llm(format!(
            "{} has a window of {} tokens. Pi keeps {RESERVED_TOKENS} back, so summaries need one of {least}. \
             The user can raise its contextWindow in Pi's models.json, or choose another model.",
            text::safe_line(&self.name, 100),
            self.window
        )))
    }

    /// Fills in the limits that the user has not set, and keeps the window within what Pi will use.
    fn set_limits(&self, config: &mut Config) {
        let windows = [config.llm_context_window, self.window.saturating_sub(RESERVED_TOKENS)];
        config.llm_context_window = windows.into_iter().filter(|&window| window > 0).min().unwrap_or(0);
        let usual = if self.is_local { Limits::LOCAL } else { Limits::default() };
        if config.llm_concurrency == 0 {
            config.llm_concurrency = usual.concurrency;
        }
        if config.llm_timeout_ms == 0 {
            config.llm_timeout_ms = usual.timeout.as_millis() as usize;
        }
    }
}
