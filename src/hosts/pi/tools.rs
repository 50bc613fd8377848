//! The operations as the agent and the user run them. The agent needs the user's consent to map a project.

use serde_json::{Map, Value};

use super::{
    Step,
    consent::{self, Choices},
    paths::pi_path,
    protocol::{Model, Question, Reply},
};
use crate::{
    error::{Error, Result},
    impact::Inquiry,
    inject::Budget,
    project::{Arguments, PatchMode, Project, Request, has_root_pair},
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
        expand_paths(&mut request);
        let project = self.project()?;
        self.finish_refresh(&project)?;
        if can_map(&request) || matches!(request, Request::Patch { .. } | Request::Init { .. }) {
            return self.update_maps(&project, &request, caller);
        }
        let answer = project.run(&request)?;
        self.summary = answer.summary;
        Ok(answer.text)
    }

    /// Runs a `request` that writes maps, or previews that, once the user has answered the questions that it raises.
    fn update_maps(&mut self, project: &Project, request: &Request, caller: Caller) -> Result<String, Halt> {
        let is_mapped = has_root_pair(&project.root);
        if !is_mapped && matches!(request, Request::Patch { .. }) {
            return Err(Error::NotInitialized.into());
        }
        let must_ask = can_map(request) && !is_mapped && caller == Caller::Agent;
        if must_ask {
            self.check_refusals(project)?;
        }
        let mut writer = self.writer(project)?;
        if must_ask && self.has_ui {
            self.ask_to_map(project, writer.as_ref())?;
        }
        if writer.is_none()
            && self.has_ui
            && (must_ask || matches!(request, Request::Init { dry_run: false }))
        {
            self.offer_summaries(project)?;
            writer = self.writer(project)?;
        }
        let answer = match writer {
            Some(model) => self.spending(project, &model, |project| project.run(request)),
            None => project.run(request),
        }?;
        if can_map(request) && caller == Caller::User {
            Choices::change(&project.root, |choices| choices.never = false)?;
        }
        if renews_all(request) {
            self.session.refresher.forget_failure();
        }
        Ok(answer.text)
    }

    fn check_refusals(&self, project: &Project) -> Result<()> {
        let why = if consent::is_refused(&project.root) {
            "never to map this project (/project-map init overrides that)"
        } else if self.state().run.has_declined {
            "not to map this project now"
        } else {
            return Ok(());
        };
        Err(Error::Usage(format!(
            "The user chose {why}. Nothing was written. Do not ask again; project_map_context works without maps."
        )))
    }

    fn ask_to_map(&mut self, project: &Project, writer: Option<&Model>) -> Result<(), Halt> {
        match self.answers.consent.as_deref() {
            None => {
                let budget = Budget::new(&project.config, self.model.as_ref().map(|model| model.window));
                let preview = self.preview(project, writer)?;
                return Err(Halt::Asks(consent::mapping_question(project, &preview, budget, writer)));
            }
            Some(consent::YES) => {}
            Some(consent::NEVER) => Choices::change(&project.root, |choices| choices.never = true)?,
            Some(_) => self.state().run.has_declined = true,
        }
        Ok(self.check_refusals(project)?)
    }
}

fn expand_paths(request: &mut Request) {
    match request {
        Request::Outline { file: path } | Request::Reinit { path: Some(path) } => *path = pi_path(path),
        Request::Patch { files, .. } | Request::Impact(Inquiry { targets: files, .. }) => {
            files.iter_mut().for_each(|path| *path = pi_path(path))
        }
        _ => {}
    }
}

/// Whether `request` would map a project that has no maps.
fn can_map(request: &Request) -> bool {
    matches!(
        request,
        Request::Init { dry_run: false } | Request::Reinit { .. } | Request::Validate { fix: true }
    )
}

/// Whether `request` leaves every pair up to date.
fn renews_all(request: &Request) -> bool {
    matches!(
        request,
        Request::Init { dry_run: false }
            | Request::Reinit { path: None }
            | Request::Validate { fix: true }
            | Request::Patch { mode: PatchMode::Auto, .. }
    )
}
