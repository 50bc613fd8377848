//! Tells the agent, unasked, which uses its edits have left broken.

use std::time::Duration;

use super::{
    Step,
    bundle::in_background,
    conversation::{NOTE, pi_path},
    lock,
};
use crate::{
    config::InjectionMode,
    inject::broken_note,
    model::Control,
    project::{Project, has_root_pair},
};

/// How long an edit or a request is held. A search that takes longer is made again after the next turn.
const PATIENCE: Duration = Duration::from_secs(2);

impl Step<'_> {
    /// Notes how the code stands before a tool that may write, and keeps the text of the file at its `path`.
    pub(super) fn before_writing(&self, project: &Project, path: Option<&str>) {
        if project.config.prompt_injection_mode == InjectionMode::Off || !has_root_pair(&project.root) {
            return;
        }
        let mut baseline = lock(&self.session.baseline);
        if baseline.is_none() {
            *baseline = within_patience(project, |project| project.baseline());
        }
        if let Some((baseline, path)) = baseline.as_mut().zip(path) {
            project.keep_text(baseline, &pi_path(path));
        }
    }

    /// Appends a note if the edits since the last one have broken anything.
    pub(super) fn tell_breakage(&mut self, project: &Project) {
        let Some(baseline) = lock(&self.session.baseline).clone() else { return };
        let Some((broken, next)) = within_patience(project, move |project| project.broken_since(&baseline))
        else {
            return;
        };
        *lock(&self.session.baseline) = Some(next);
        if let Some(note) = broken_note(&broken) {
            self.append(NOTE, note, serde_json::json!({ "broken": broken.len() }));
        }
    }
}

fn within_patience<T: Send + 'static>(
    project: &Project,
    work: impl FnOnce(&Project) -> crate::error::Result<T> + Send + 'static,
) -> Option<T> {
    let control = Control::default();
    let project = Project { control: control.clone(), ..project.clone() };
    let outcome = in_background(move || work(&project)).recv_timeout(PATIENCE);
    control.abort();
    outcome.ok()?.ok()
}
