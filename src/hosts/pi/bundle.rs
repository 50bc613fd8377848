//! The bundle that a task gets unasked.

use std::time::Duration;

use serde_json::json;

use super::{Step, protocol::Message};
use crate::{hosts::unasked, project::Project};

const BUNDLE: &str = "pi-project-map-bundle";

impl Step<'_> {
    /// Loads in the background what the first bundle will need.
    pub(super) fn prepare_bundles(&self, project: &Project) {
        if unasked::wants_bundles(project) {
            let project = self.in_session(project);
            unasked::in_background(move || project.read_history().and_then(|()| project.warm_up()));
        }
    }

    /// Appends the bundle for `prompt`, if that is a new task after `conversation` and the bundle is ready in time.
    pub(super) fn offer_bundle(&mut self, project: &Project, prompt: &str, conversation: String) {
        if let Ok(Some(bundle)) =
            unasked::bundle(&self.in_session(project), prompt, conversation, Duration::ZERO)
        {
            self.actions.messages.push(Message {
                custom_type: BUNDLE,
                content: bundle.text,
                display: true,
                details: json!({ "summary": bundle.gist }),
            });
        }
    }

    /// `project` for work that may go on until the session ends.
    fn in_session(&self, project: &Project) -> Project {
        Project { control: self.session.refresher.control(), ..project.clone() }
    }
}
