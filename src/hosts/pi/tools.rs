//! The operations as the agent and the user run them: with leave to write, and with a model only if the user chose one.

use serde_json::{Map, Value};

use super::{
    Step,
    consent::{self, Choices, Summaries},
    conversation::pi_path,
    lock,
    protocol::{Model, Question, Reply},
};
use crate::{
    error::{Error, Result},
    impact::Inquiry,
    inject::Budget,
    project::{Arguments, InitResult, PatchMode, Project, Request, has_root_pair},
    text,
};

/// Who wants an operation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Caller {
    Agent,
    User,
}

/// Why an operation did not come to an answer.
pub(super) enum Halt {
    Asks(Question),
    Fails(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Fails(error)
    }
}

impl Step<'_> {
    /// Turns what `work` comes to into the reply, or into a question.
    pub(super) fn reply(&mut self, work: impl FnOnce(&mut Self) -> Result<String, Halt>) {
        let (text, is_error) = match work(self) {
            Ok(text) => (text, false),
            Err(Halt::Fails(error)) => (error.to_string(), true),
            Err(Halt::Asks(question)) => return self.actions.question = Some(question),
        };
        self.actions.reply =
            Some(Reply { text: text::printable(&text).into_owned(), is_error, summary: self.summary.take() });
    }

    /// Arguments that the operation does not take are dropped, so none can reach the config.
    pub(super) fn tool(&mut self, operation: &str, arguments: Map<String, Value>) -> Result<String, Halt> {
        self.operate(Request::parse(operation, &mut Arguments(arguments))?, Caller::Agent)
    }

    pub(super) fn operate(&mut self, mut request: Request, caller: Caller) -> Result<String, Halt> {
        match &mut request {
            Request::Outline { file: path } | Request::Reinit { path: Some(path) } => *path = pi_path(path),
            Request::Patch { files, .. } | Request::Impact(Inquiry { targets: files, .. }) => {
                files.iter_mut().for_each(|path| *path = pi_path(path))
            }
            _ => {}
        }
        let project = self.project()?;
        self.finish_refresh(&project)?;
        let is_mapped = has_root_pair(&project.root);
        let is_init = matches!(request, Request::Init { dry_run: false });
        let can_map = is_init || matches!(request, Request::Reinit { .. } | Request::Validate { fix: true });
        match request {
            Request::Patch { .. } if !is_mapped => return Err(Error::NotInitialized.into()),
            Request::Patch { .. } | Request::Init { .. } => {}
            _ if can_map => {}
            _ => {
                let answer = project.run(&request)?;
                self.summary = answer.summary;
                return Ok(answer.text);
            }
        }

        let must_ask = can_map && !is_mapped && caller == Caller::Agent;
        if must_ask {
            self.check_refusals(&project)?;
        }
        let mut writer = self.writer(&project)?;
        if must_ask && self.has_ui {
            self.ask_to_map(&project, writer.as_ref())?;
        }
        if writer.is_none() && self.has_ui && (is_init || must_ask) {
            self.offer_summaries(&project)?;
            writer = self.writer(&project)?;
        }
        let answer = match writer {
            Some(model) => self.spending(&project, &model, |project| project.run(&request)),
            None => project.run(&request),
        }?;
        if can_map && caller == Caller::User {
            Choices::change(&project.root, |choices| choices.never = false)?;
        }
        if is_init
            || matches!(
                request,
                Request::Validate { fix: true } | Request::Patch { mode: PatchMode::Auto, .. }
            )
        {
            self.session.refresher.forget_failure();
        }
        Ok(answer.text)
    }

    fn check_refusals(&self, project: &Project) -> Result<()> {
        let why = match () {
            () if consent::is_refused(&project.root) => {
                "never to map this project (/project-map init overrides that)"
            }
            () if self.state().run.has_declined => "not to map this project now",
            () => return Ok(()),
        };
        Err(Error::Usage(format!(
            "The user chose {why}. Nothing was written. Do not ask again; project_map_context works without maps."
        )))
    }

    fn ask_to_map(&mut self, project: &Project, writer: Option<&Model>) -> Result<(), Halt> {
        match self.answers.consent.as_deref() {
            None => {
                let budget = Budget::new(&project.config, self.model.as_ref().map(|model| model.window));
                Err(Halt::Asks(consent::mapping_question(
                    project,
                    &self.preview(project, writer)?,
                    budget,
                    writer,
                )))?
            }
            Some(consent::YES) => {}
            Some(consent::NEVER) => Choices::change(&project.root, |choices| choices.never = true)?,
            Some(_) => self.state().run.has_declined = true,
        }
        Ok(self.check_refusals(project)?)
    }

    fn offer_summaries(&mut self, project: &Project) -> Result<(), Halt> {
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
    fn writer(&self, project: &Project) -> Result<Option<Model>, Halt> {
        let configured = self.state().first_config.as_ref().and_then(|config| config.model.clone());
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

    fn preview(&self, project: &Project, writer: Option<&Model>) -> Result<InitResult> {
        writer.map_or_else(|| project.preview_init(), |model| self.with_model(project, model).preview_init())
    }

    /// Runs `work` with `model`, and books what it spent however it ends.
    fn spending<T>(&mut self, project: &Project, model: &Model, work: impl FnOnce(&Project) -> T) -> T {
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
