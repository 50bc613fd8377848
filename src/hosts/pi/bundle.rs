//! The bundle that a task gets unasked.

use std::{
    sync::mpsc,
    thread,
    time::{Duration, Instant},
};

use serde_json::json;

use super::{Step, preloads, protocol::Message};
use crate::{
    error::catch_panic,
    inject,
    model::Control,
    project::{Project, STACK_BYTES, has_root_pair},
};

const BUNDLE: &str = "pi-project-map-bundle";

impl Step<'_> {
    /// Loads in the background what the first bundle will need.
    pub(super) fn prepare_bundles(&self, project: &Project) {
        if is_wanted(project) {
            let project = Project { control: self.session.refresher.control(), ..project.clone() };
            in_background(move || project.read_history().and_then(|()| project.warm_up()));
        }
    }

    /// Appends the bundle for `prompt`, if that is a new task after `conversation` and the bundle is ready in time.
    pub(super) fn offer_bundle(&mut self, project: &Project, prompt: &str, conversation: String) {
        if !is_wanted(project) {
            return;
        }
        let (start, patience) =
            (Instant::now(), Duration::from_millis(project.config.prompt_context_wait_ms));
        // New commits are read to the end, for the next prompt's sake. This one waits for only a few.
        let reader = Project { control: self.session.refresher.control(), ..project.clone() };
        let _ = in_background(move || reader.read_history()).recv_timeout(patience / 3);

        let control = Control::default();
        let (searcher, task) =
            (Project { control: control.clone(), ..project.clone() }, inject::own_text(prompt));
        // What the user pasted into the prompt is in the conversation too.
        let conversation = if task == prompt { conversation } else { conversation + "\n" + prompt };
        let search = in_background(move || searcher.bundle_for_task(&task, &conversation));
        let Ok(Ok(Some(bundle))) = search.recv_timeout(patience.saturating_sub(start.elapsed())) else {
            return control.abort();
        };
        let content = [bundle.markdown.trim_end().to_owned()].into_iter().chain(project.root_note());
        self.actions.messages.push(Message {
            custom_type: BUNDLE,
            content: content.collect::<Vec<_>>().join("\n"),
            display: true,
            details: json!({ "summary": bundle.overview() }),
        });
    }
}

fn is_wanted(project: &Project) -> bool {
    project.config.prompt_context
        && preloads(project.config.prompt_injection_mode)
        && has_root_pair(&project.root)
}

/// The result of `work`, once it is there. If no thread can be started, none comes.
pub(super) fn in_background<T: Send + 'static>(
    work: impl FnOnce() -> crate::error::Result<T> + Send + 'static,
) -> mpsc::Receiver<crate::error::Result<T>> {
    let (sender, receiver) = mpsc::channel();
    let _ =
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(catch_panic(work))));
    receiver
}
