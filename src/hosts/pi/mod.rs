//! A session of the Pi coding agent. The extension hands it each event, and carries out the actions that come back.

mod bundle;
mod command;
mod consent;
mod conversation;
mod paths;
mod protocol;
mod refresh;
mod tools;
mod writer;

use std::{
    collections::HashSet,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use protocol::{Actions, Answers, Event, EventKind, Model, Saved};
use refresh::{Freshness, Refresher};

use super::{
    callback::Callback,
    lock,
    unasked::{Edits, preloads},
};
use crate::{
    config::{Config, InjectionMode},
    error::{Error, Result},
    inject::{Block, BudgetSource, Changes, Delivery, has_bypass},
    model::Control,
    project::{Project, has_root_pair},
    text,
};

/// After this, leaving matters more. The next session takes up what is left.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(30);

/// What one session keeps in memory. Events may overlap, and each comes on a thread of its own.
#[derive(Default)]
pub struct Session {
    state: Mutex<State>,
    changes: Mutex<Changes>,
    edits: Mutex<Edits>,
    refresher: Arc<Refresher>,
    /// Held while summaries are bought, so that parallel calls cannot each spend what is left of the cap.
    spending_lock: Mutex<()>,
}

/// The way back to the host while an event is handled.
pub struct Link {
    /// Abort and progress.
    pub control: Control,
    /// The model that the host named in its answers.
    pub llm: Arc<Callback>,
}

#[derive(Default)]
struct State {
    saved: Saved,
    /// The first config that loaded. Its model and cap hold for the session, whatever the agent writes to disk.
    first_config: Option<Config>,
    /// The block of the last request.
    block: Option<Block>,
    delivery: Delivery,
    run: Run,
    has_user_shell: bool,
    noticed: HashSet<String>,
}

impl State {
    /// The model that `PI_MAP_MODEL` or the user's config names.
    fn configured_model(&self) -> Option<String> {
        self.first_config.as_ref()?.model.clone()
    }
}

/// What lasts from one prompt to the next.
#[derive(Default)]
struct Run {
    is_bypassed: bool,
    has_reminder: bool,
    has_edit: bool,
    has_declined: bool,
    /// Whether the current turn ran a tool that is known to write.
    turn_writes: bool,
}

/// The handling of one event.
struct Step<'a> {
    session: &'a Session,
    link: &'a Link,
    cwd: std::path::PathBuf,
    has_ui: bool,
    model: Option<Model>,
    answers: Answers,
    actions: Actions,
    /// The short form of the operation's answer, for [`protocol::Reply::summary`].
    summary: Option<String>,
}

impl Session {
    /// Decides what is to be done about `event`. What goes wrong becomes a notice, given once.
    pub fn handle(&self, event: Event, link: &Link) -> Actions {
        let Event { cwd, has_ui, model, answers, what } = event;
        let mut step = Step {
            session: self,
            link,
            cwd,
            has_ui,
            model,
            answers,
            actions: Actions::default(),
            summary: None,
        };
        let shows_status = !matches!(
            what,
            EventKind::Said { .. }
                | EventKind::Sent { .. }
                | EventKind::ToolCall { .. }
                | EventKind::Complete { .. }
        );
        match step.dispatch(what) {
            // In the home folder, say, there is no project and nothing to be said.
            Ok(()) | Err(Error::Aborted | Error::Root(_)) => {}
            Err(error) => {
                step.notice(&error.to_string(), ". Maps are not loaded or refreshed until that is mended.")
            }
        }
        let freshness = self.refresher.freshness();
        if let Freshness::Failed(error) = &freshness {
            // A read-only tree fails at another file each time.
            step.notice("the maps could not be refreshed", &format!(": {error}"));
        }
        if shows_status {
            // Actions may arrive out of order, so each "updating" makes the extension ask for the status again.
            step.actions.is_refreshing = freshness == Freshness::Updating;
            step.actions.status = Some(step.status_line(freshness));
        }
        step.actions
    }
}

impl<'a> Step<'a> {
    fn dispatch(&mut self, what: EventKind) -> Result<()> {
        let refresher = &self.session.refresher;
        match what {
            EventKind::Start { saved, history } => {
                self.state().saved = saved.unwrap_or_default();
                self.state().block = history.block;
                refresher.owe();
                let project = self.project()?;
                project.config.notices.iter().for_each(|notice| self.notice(notice, ""));
                refresher.start(&project);
                self.prepare_bundles(&project);
            }
            EventKind::Prompt { text, history, conversation } => {
                self.prompt(&text, &history, conversation)?
            }
            EventKind::Said { text } => self.state().run.is_bypassed |= has_bypass(&text),
            EventKind::Request { roles, history } => self.request(&roles, history)?,
            EventKind::Sent { body } => self.check_delivery(&body),
            EventKind::ToolCall { tool, path } => self.before_tool(&tool, path.as_deref())?,
            EventKind::ToolResult { tool, path } => self.after_tool(&tool, path.as_deref())?,
            EventKind::TurnEnd { goes_on, history } => self.end_turn(goes_on, &history)?,
            EventKind::UserShell => self.state().has_user_shell = true,
            EventKind::Tool { operation, arguments } => self.reply(|step| step.tool(&operation, arguments)),
            EventKind::Command { line } => self.reply(|step| step.command(&line)),
            EventKind::Complete { line } => self.actions.completions = command::completions(&line),
            EventKind::AwaitRefresh => refresher.wait(&self.link.control, None)?,
            EventKind::Shutdown => {
                self.note_user_shell();
                if let Ok(project) = self.project() {
                    refresher.start(&project);
                }
                refresher.wait(&self.link.control, Some(SHUTDOWN_TIMEOUT))?;
                refresher.stop();
            }
        }
        Ok(())
    }

    fn state(&self) -> MutexGuard<'a, State> {
        lock(&self.session.state)
    }

    /// The project as it is configured now. It has no model: only [`Self::operate`] gives it one.
    fn project(&self) -> Result<Project> {
        let settings = self.state().saved.settings.clone();
        let mut project = Project::around(&self.cwd, &settings)?;
        self.state().first_config.get_or_insert_with(|| project.config.clone());
        project.config.model = None;
        Ok(Project { control: self.link.control.clone(), ..project })
    }

    /// Queues a refresh if the user has run a shell command. Pi reports one before it runs, so this waits for a later event.
    fn note_user_shell(&self) {
        if std::mem::take(&mut self.state().has_user_shell) {
            self.session.refresher.owe();
        }
    }

    /// Waits until the maps have caught up with every change that we know of.
    fn finish_refresh(&self, project: &Project) -> Result<()> {
        self.session.refresher.start(project);
        self.session.refresher.wait(&self.link.control, None)
    }

    /// Warns once of `subject`, whatever its `detail`.
    fn notice(&mut self, subject: &str, detail: &str) {
        if self.state().noticed.insert(subject.to_owned()) {
            self.actions
                .notices
                .push(text::printable(&format!("Project map: {subject}{detail}")).into_owned());
        }
    }

    fn status_line(&self, freshness: Freshness) -> String {
        let project = match self.project() {
            Ok(project) => project,
            Err(Error::Root(_)) => return String::new(),
            Err(_) => return "map: bad config".to_owned(),
        };
        let mode = project.config.prompt_injection_mode;
        let freshness = match freshness {
            _ if !has_root_pair(&project.root) => match mode {
                InjectionMode::Strict => "none".to_owned(),
                _ if mode == InjectionMode::Off || consent::is_refused(&project.root) => {
                    return String::new();
                }
                _ => "none (/project-map init)".to_owned(),
            },
            Freshness::Fresh => "fresh".to_owned(),
            Freshness::Updating => "updating".to_owned(),
            Freshness::Paused(operation) => format!("paused for {operation}"),
            Freshness::Failed(_) => "stale".to_owned(),
        };
        let size = self.state().block.as_ref().filter(|_| preloads(mode)).map(|block| {
            let unknown =
                if block.budget.source == BudgetSource::Fallback { " (window unknown)" } else { "" };
            format!("{:.1}k tokens{unknown}", block.tokens as f64 / 1000.0)
        });
        let mode = (mode != InjectionMode::Strong).then(|| format!("{mode:?}").to_lowercase());
        [format!("map: {freshness}")].into_iter().chain(size).chain(mode).collect::<Vec<_>>().join(" · ")
    }
}
