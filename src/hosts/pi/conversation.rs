//! What goes into the conversation and when: the block, hints, notes, reminders and strict mode's guard.

use std::time::Duration;

use serde_json::{Value, json};

use super::{
    Run, Step, consent, lock,
    paths::{is_inside, pi_path},
    preloads,
    protocol::{History, Message},
    refresh::Freshness,
};
use crate::{
    config::InjectionMode,
    error::Result,
    hosts::unasked::with_root_note,
    inject::{Block, Budget, Cause, Delivery, Intent, Upkeep, has_bypass, wording},
    project::{Project, has_root_pair},
    sync::readable_root_pair,
};

const HINT: &str = "pi-project-map-hint";
const NOTE: &str = "pi-project-map-note";
const REMINDER: &str = "pi-project-map-reminder";
const GUARD: &str = "pi-project-map-guard";

const EDITING_TOOLS: [&str; 2] = ["edit", "write"];
const SHELL_TOOLS: [&str; 2] = ["bash", "powershell"];
/// Any other tool, such as another extension's, may have changed files.
const READING_TOOLS: [&str; 6] = ["read", "grep", "find", "ls", "tool_search", "codemode"];

/// How long a request waits so that its note can cover the last edit. A slower refresh gets a later note.
const NOTE_TIMEOUT: Duration = Duration::from_millis(500);

impl Step<'_> {
    pub(super) fn prompt(&mut self, text: &str, history: &History, conversation: String) -> Result<()> {
        self.state().run = Run { is_bypassed: has_bypass(text), ..Run::default() };
        // What the user has changed meanwhile is not the agent's doing.
        lock(&self.session.edits).end();
        self.note_user_shell();
        let project = self.project()?;
        self.session.refresher.start(&project);
        if history.block.is_some() {
            self.session.refresher.wait(&self.link.control, Some(NOTE_TIMEOUT))?;
        }
        self.inform(&project, history)?;
        if history.block.is_none() && preloads(project.config.prompt_injection_mode) {
            // The new block must wait for this anyway.
            self.finish_refresh(&project)?;
        }
        self.offer_bundle(&project, text, conversation);
        let Some(intent) = Intent::of(text) else { return Ok(()) };
        match self.guard_cause(&project)? {
            // The request that follows will hold the block.
            None | Some(Cause::NotYetSent) => self.remind(&project, intent),
            Some(cause) => self.append(GUARD, cause.guard(), Value::Null),
        }
        Ok(())
    }

    pub(super) fn request(&mut self, roles: &[String], history: History) -> Result<()> {
        // Should anything below fail, the saved block still goes out: the cached prefix holds it.
        self.place(history.block.clone(), roles);
        self.state().delivery = Delivery::Sent;
        let project = self.project()?;
        let mode = project.config.prompt_injection_mode;
        let model = self.model.as_ref().map(|model| model.name.as_str());
        let saved = history.block.as_ref();
        if !preloads(mode) {
            self.place(None, roles);
        } else if !saved.is_some_and(|block| block.suits(model, mode)) {
            let after =
                saved.map_or_else(|| Block::first_place(roles, history.has_reply), |block| block.after);
            if let Some(block) = self.new_block(&project, after)? {
                self.place(Some(block.clone()), roles);
                self.actions.block = Some(block);
            }
        }
        if self.actions.position.is_none() {
            self.state().delivery = Delivery::Absent;
        }
        self.actions.wants_body = mode == InjectionMode::Strict && self.actions.position.is_some();
        Ok(())
    }

    pub(super) fn check_delivery(&self, body: &str) {
        let mut state = self.state();
        if state.block.as_ref().is_some_and(|block| !block.is_in(body)) {
            state.delivery = Delivery::Stripped;
        }
    }

    pub(super) fn before_tool(&mut self, tool: &str, path: Option<&str>) -> Result<()> {
        if SHELL_TOOLS.contains(&tool) {
            lock(&self.session.edits).before_writing(&self.project()?, &[]);
        }
        if !EDITING_TOOLS.contains(&tool) {
            return Ok(());
        }
        let project = self.project()?;
        lock(&self.session.edits).before_writing(&project, path.map(pi_path).as_slice());
        if path.is_some_and(|path| is_inside(&project, path)) {
            self.actions.guard = self.guard_cause(&project)?.map(Cause::guard);
        }
        Ok(())
    }

    pub(super) fn after_tool(&self, tool: &str, path: Option<&str>) -> Result<()> {
        if READING_TOOLS.contains(&tool) || tool.starts_with("project_map_") {
            return Ok(());
        }
        if !EDITING_TOOLS.contains(&tool) {
            // Other commands of this turn may still be running, so the refresh begins at its end.
            self.state().run.turn_writes |= SHELL_TOOLS.contains(&tool);
            self.session.refresher.owe();
            return Ok(());
        }
        let project = self.project()?;
        if path.is_none_or(|path| is_inside(&project, path)) {
            self.state().run.turn_writes = true;
            self.state().run.has_edit = true;
            self.session.refresher.owe();
            self.session.refresher.start(&project);
        }
        Ok(())
    }

    pub(super) fn end_turn(&mut self, goes_on: bool, history: &History) -> Result<()> {
        let project = self.project()?;
        self.session.refresher.start(&project);
        let has_written = std::mem::take(&mut self.state().run.turn_writes);
        if !goes_on {
            return Ok(());
        }
        if has_written && history.block.is_some() {
            self.session.refresher.wait(&self.link.control, Some(NOTE_TIMEOUT))?;
        }
        self.inform(&project, history)?;
        if let Some(note) = has_written.then(|| lock(&self.session.edits).breakage(&project)).flatten() {
            self.append(NOTE, note.text, json!({ "broken": note.gist }));
        }
        if self.state().run.has_edit {
            self.remind(&project, Intent::Edit);
        }
        Ok(())
    }

    fn place(&mut self, block: Option<Block>, roles: &[String]) {
        self.actions.position = block.as_ref().map(|block| block.position(roles));
        self.state().block = block;
    }

    /// A block of the pairs as they should be now, if there is a root pair to show.
    fn new_block(&self, project: &Project, after: usize) -> Result<Option<Block>> {
        self.finish_refresh(project)?;
        if readable_root_pair(&project.root).is_none() {
            return Ok(None);
        }
        let window = self.model.as_ref().map(|model| model.window);
        let mut payload = project.injection_payload(window, Upkeep::ByHost)?;
        if !payload.stale.is_empty() && self.session.refresher.freshness() == Freshness::Fresh {
            self.session.refresher.owe();
            self.finish_refresh(project)?;
            payload = project.injection_payload(window, Upkeep::ByHost)?;
        }
        Ok((!payload.included.is_empty()).then(|| Block {
            text: payload.text,
            tokens: payload.tokens,
            budget: Budget { tokens: payload.budget, source: payload.budget_source },
            after,
            model: self.model.as_ref().map(|model| model.name.clone()),
            mode: project.config.prompt_injection_mode,
            expansion: project.config.context_expansion,
            pages: payload.pages,
        }))
    }

    /// Tells the agent what it does not know yet: how its block has changed, or else why it has none.
    fn inform(&mut self, project: &Project, history: &History) -> Result<()> {
        let mode = project.config.prompt_injection_mode;
        if mode == InjectionMode::Off {
            return Ok(());
        }
        match history.block.as_ref().filter(|_| preloads(mode)) {
            Some(block) => self.note_changes(project, block, history),
            None => self.hint(project, history),
        }
    }

    fn note_changes(&mut self, project: &Project, block: &Block, history: &History) -> Result<()> {
        // Halfway through a refresh, some pairs are written and others are not.
        if self.session.refresher.freshness() == Freshness::Updating {
            return Ok(());
        }
        let noted = history.noted.iter().flatten().map(|(file, hash)| (file.clone(), hash.clone()));
        let renew = || project.renewed_pages(block);
        let note = lock(&self.session.changes).note(&project.root, block, &noted.collect(), renew)?;
        if let Some(note) = note {
            self.append(NOTE, note.text, json!({ "versions": note.versions }));
        }
        Ok(())
    }

    fn hint(&mut self, project: &Project, history: &History) -> Result<()> {
        let (topic, hint) = match (self.root_pair_fault(project)?, readable_root_pair(&project.root)) {
            (Some(Cause::Unmapped), _) if consent::is_refused(&project.root) => return Ok(()),
            (Some(Cause::Unmapped), _) => ("unmapped", wording::UNMAPPED.to_owned()),
            (_, None) => ("unreadable", wording::UNREADABLE.to_owned()),
            _ if preloads(project.config.prompt_injection_mode) => return Ok(()),
            (_, Some(pair)) => ("available", wording::available(&pair)),
        };
        if history.told.last().is_none_or(|told| told != topic) {
            // The user sees only the first hint of a branch. Later ones go as notes, which are hidden.
            let custom_type = if history.told.is_empty() { HINT } else { NOTE };
            let content = with_root_note(project, &hint, " ");
            self.append(custom_type, content, json!({ "topic": topic }));
        }
        Ok(())
    }

    fn remind(&mut self, project: &Project, intent: Intent) {
        let is_due = preloads(project.config.prompt_injection_mode) && !self.state().run.has_reminder;
        if is_due && readable_root_pair(&project.root).is_some() {
            self.state().run.has_reminder = true;
            self.append(REMINDER, wording::reminder(intent).to_owned(), Value::Null);
        }
    }

    fn append(&mut self, custom_type: &'static str, content: String, details: Value) {
        let display = [HINT, GUARD].contains(&custom_type);
        self.actions.messages.push(Message { custom_type, content, display, details });
    }

    /// Why strict mode must stop sensitive work now, if it must.
    fn guard_cause(&self, project: &Project) -> Result<Option<Cause>> {
        if project.config.prompt_injection_mode != InjectionMode::Strict || self.state().run.is_bypassed {
            return Ok(None);
        }
        Ok(self.root_pair_fault(project)?.or(match self.state().delivery {
            Delivery::Sent => None,
            Delivery::Absent => Some(Cause::NotYetSent),
            Delivery::Stripped => Some(Cause::Stripped),
        }))
    }

    /// What is wrong with the root pair, once any refresh that might mend it has ended.
    fn root_pair_fault(&self, project: &Project) -> Result<Option<Cause>> {
        if readable_root_pair(&project.root).is_some() {
            return Ok(None);
        }
        self.finish_refresh(project)?;
        let cause = if has_root_pair(&project.root) { Cause::Unreadable } else { Cause::Unmapped };
        Ok(readable_root_pair(&project.root).is_none().then_some(cause))
    }
}
