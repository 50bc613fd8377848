//! Reads how a project is set up: its frameworks, its tasks, and what its workflows and guides run.

mod calls;
mod dependencies;
mod functions;
mod shell;
mod steps;
mod tasks;

use crate::{
    language::Language,
    model::{FileFacts, Setup},
};

const MAX_BYTES: usize = 1 << 20;

/// What the file at `file` declares, if anything.
pub(super) fn read(file: &str, source: &str, facts: &FileFacts) -> Option<Box<Setup>> {
    if source.len() > MAX_BYTES {
        return None;
    }
    let mut setup = dependencies::read(file, source);
    setup.starts = tasks::starts(file, source);
    setup.tasks = match facts.language {
        Some(Language::Bash) => vec![tasks::script(source)],
        _ => tasks::read(file, source),
    };
    (setup.steps, setup.refusals) = steps::read(file, source);
    (setup != Setup::default()).then(|| Box::new(setup))
}
