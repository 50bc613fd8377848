//! What any agent gets without asking, and how long it is kept waiting. Pi's session and the hooks both follow this.

use std::{
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, InjectionMode},
    error::{Error, Result, catch_panic},
    git::Repository,
    inject,
    model::Control,
    project::{Baseline, PatchMode, Project, STACK_BYTES, has_root_pair},
};

/// How long an edit or a request is held. A search that takes longer is made again after the next edit.
pub(super) const TIMEOUT: Duration = Duration::from_secs(2);

/// Text for the model.
pub(super) struct Context<T> {
    pub text: String,
    /// What a host shows or records beside it.
    pub gist: T,
}

/// The code before the edits that the agent has not been told about.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Edits {
    baseline: Option<Baseline>,
    /// The last prompt's baseline. Without its texts, a file would be compared with the last commit, and old breakage
    /// reported again.
    earlier: Baseline,
}

/// Whether the block goes into the context.
pub(super) fn preloads(mode: InjectionMode) -> bool {
    matches!(mode, InjectionMode::Strong | InjectionMode::Strict)
}

/// Whether tasks get their bundles once the project is mapped.
pub(super) fn allows_bundles(config: &Config) -> bool {
    config.prompt_context && preloads(config.prompt_injection_mode)
}

pub(super) fn wants_bundles(project: &Project) -> bool {
    allows_bundles(&project.config) && has_root_pair(&project.root)
}

/// `text`, followed by the root's path if the agent works in another folder.
pub(super) fn with_root_note(project: &Project, text: &str, separator: &str) -> String {
    project.root_note().map_or_else(|| text.to_owned(), |note| [text, separator, &note].concat())
}

/// The bundle for `prompt` with its overview, if that is a new task after `conversation`. A host whose process has
/// nothing loaded yet waits longer by `start_up`. Fails with [`Error::Aborted`] if the bundle is late.
pub(super) fn bundle(
    project: &Project,
    prompt: &str,
    conversation: String,
    start_up: Duration,
) -> Result<Option<Context<String>>> {
    if !wants_bundles(project) {
        return Ok(None);
    }
    let (start, timeout) = (Instant::now(), Duration::from_millis(project.config.prompt_context_wait_ms));
    // The history is read to its end in the background, for later prompts. This one waits for it only briefly.
    let reader = project.clone();
    let _ = in_background(move || reader.read_history()).recv_timeout(timeout / 3);

    let task = inject::own_text(prompt);
    // What the user pasted into the prompt is in the conversation too.
    let conversation = if task == prompt { conversation } else { conversation + "\n" + prompt };
    let left = (timeout + start_up).saturating_sub(start.elapsed());
    let bundle = within(left, project, move |project| project.bundle_for_task(&task, &conversation))?;
    Ok(bundle.map(|bundle| Context {
        text: with_root_note(project, bundle.markdown.trim_end(), "\n"),
        gist: bundle.overview(),
    }))
}

impl Edits {
    /// Notes how the code stands before a tool that may write, and keeps the text of the `files` that it names.
    pub fn before_writing(&mut self, project: &Project, files: &[String]) {
        if self.baseline.is_none() {
            self.begin(project);
        }
        if let Some(baseline) = &mut self.baseline {
            files.iter().for_each(|file| project.keep_text(baseline, file));
        }
    }

    /// Takes the changes from now on to be the user's, until the agent writes again.
    pub fn end(&mut self) {
        if let Some(baseline) = self.baseline.take() {
            self.earlier = baseline;
        }
    }

    /// Takes the code as it is now for the baseline of the agent's edits.
    pub fn begin(&mut self, project: &Project) {
        self.end();
        let earlier = std::mem::take(&mut self.earlier);
        if are_watched(project) {
            self.baseline = within(TIMEOUT, project, move |project| project.baseline(earlier)).ok();
        }
    }

    /// If no baseline was taken before `files` were written, uses their text in the last commit.
    pub fn begin_late(&mut self, project: &Project, files: &[String]) {
        if self.baseline.is_none() && are_watched(project) {
            self.baseline = Some(project.committed_baseline(files));
        }
    }

    /// The note on what the edits since the last one have broken, with the number of broken uses.
    pub fn breakage(&mut self, project: &Project) -> Option<Context<usize>> {
        let baseline = self.baseline.clone().filter(|_| are_watched(project))?;
        let (broken, next) = within(TIMEOUT, project, move |project| project.broken_since(&baseline)).ok()?;
        self.baseline = Some(next);
        Some(Context { text: inject::broken_note(&broken)?, gist: broken.len() })
    }
}

fn are_watched(project: &Project) -> bool {
    project.config.prompt_injection_mode != InjectionMode::Off && has_root_pair(&project.root)
}

/// Brings the pairs up to date, or else names the git operation whose half-made tree is not worth mapping.
pub(super) fn refresh(project: &Project) -> Result<Option<&'static str>> {
    let operation = Repository::around(&project.root).and_then(|found| found.operation_in_progress());
    if operation.is_some() {
        return Ok(operation);
    }
    match catch_panic(|| project.patch(&[], PatchMode::Auto)) {
        Ok(_) | Err(Error::NotInitialized | Error::Aborted) => Ok(None),
        Err(error) => Err(error),
    }
}

/// The result of `work`, which is aborted once `timeout` has run out.
pub(super) fn within<T: Send + 'static>(
    timeout: Duration,
    project: &Project,
    work: impl FnOnce(&Project) -> Result<T> + Send + 'static,
) -> Result<T> {
    let control = Control::default();
    let project = Project { control: control.clone(), ..project.clone() };
    let outcome = in_background(move || work(&project)).recv_timeout(timeout);
    control.abort();
    outcome.unwrap_or(Err(Error::Aborted))
}

/// The result of `work`, once it is there. If no thread can be started, none comes.
pub(super) fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> mpsc::Receiver<Result<T>> {
    let (sender, receiver) = mpsc::channel();
    let _ =
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(catch_panic(work))));
    receiver
}
