//! A hook of another agent: one event in, and perhaps some context out. It never holds the agent up for long.

mod event;
mod memory;
mod step;
mod transcript;
pub(super) mod upkeep;

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

pub use event::HookEvent;
use memory::Memory;
use step::{Outcome, Step};

use super::{
    agents::{Agent, Moment},
    unasked::{TIMEOUT, in_background},
};
use crate::{
    config::Settings,
    error::Result,
    project::{Project, find_root, has_root_pair},
    store::{SessionFault, SessionFile},
};

/// For the event to arrive and the project to open.
const INPUT_TIMEOUT: Duration = Duration::from_millis(1500);
/// For all the rest. Each search has a shorter limit of its own.
const WORK_TIMEOUT: Duration = Duration::from_secs(7);

/// What to print for the event on standard input. Only a session's start fails, so a fault is reported once.
/// Threads that are late are left behind, so the process must end after this.
pub(super) fn answer(agent: Agent, root: Option<PathBuf>, is_deferred: bool) -> Result<Option<String>> {
    let opening = in_background(move || {
        let Some(event) = HookEvent::read(agent, io::stdin()) else { return Ok(None) };
        match open(root.as_deref(), &event) {
            Err(_) if event.moment != Moment::Start => Ok(None),
            opened => Ok(opened?.map(|project| (event, project))),
        }
    });
    let Some((event, project)) = opening.recv_timeout(INPUT_TIMEOUT).unwrap_or(Ok(None))? else {
        return Ok(None);
    };
    let (name, root) = (event.name, project.root.clone());
    let work = in_background(move || Ok(handle(agent, &event, &project, is_deferred)));
    let late = Outcome { needs_refresh: true, ..Outcome::default() };
    let outcome = work.recv_timeout(WORK_TIMEOUT).unwrap_or(Ok(late)).unwrap_or_default();
    if outcome.needs_refresh {
        upkeep::start(&root);
    }
    Ok((!outcome.text.is_empty()).then(|| (agent.dialect().output)(name, &outcome.text).to_string()))
}

/// The first mapped project among the event's folders. Nothing of an unmapped one is read, not even its config.
fn open(root: Option<&Path>, event: &HookEvent) -> Result<Option<Project>> {
    let settings = &Settings::new();
    if let Some(root) = root {
        return has_root_pair(root).then(|| Project::open(Some(root), settings)).transpose();
    }
    let mut folders = event.folders.iter().filter_map(|folder| dunce::canonicalize(folder).ok());
    let mapped = folders.find(|folder| has_root_pair(&find_root(folder)));
    mapped.map(|folder| Project::around(&folder, settings)).transpose()
}

fn handle(agent: Agent, event: &HookEvent, project: &Project, is_deferred: bool) -> Outcome {
    // The hooks of tools that run side by side take turns.
    let mut file = match SessionFile::open(&project.root, &event.session, TIMEOUT) {
        Err(SessionFault::Busy) => return Outcome::default(),
        file => file.ok(),
    };
    let mut memory = file.as_mut().map(Memory::load).unwrap_or_default();
    let can_search = !upkeep::is_indexing(&project.root);
    let step = Step { project, dialect: agent.dialect(), event, memory: &mut memory, can_search };
    let outcome = step.run(is_deferred);
    if let Some(file) = &mut file {
        memory.save(file);
    }
    outcome
}
