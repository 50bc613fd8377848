//! `project-map watch`: patches the maps after each burst of changes.
//!
//! Events only say when to look. What changed is found by the usual sweep, so a lost event loses nothing.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use super::{open, print_answer, warn, watches::Watches};
use crate::{
    config::Settings,
    error::{Error, Result},
    git::Repository,
    project::{PatchMode, Project, Request},
    text::path,
};

/// A burst of changes ends after this long without one.
const QUIET: Duration = Duration::from_millis(150);
/// A file that never stops changing, such as a log, must not hold the maps back for ever.
const LONGEST_BURST: Duration = Duration::from_secs(3);
const POLL: Duration = Duration::from_millis(300);
/// How often to sweep when the system will not watch every directory.
const FALLBACK_POLL: Duration = Duration::from_secs(2);

/// Runs until the process is interrupted or the root is removed.
pub(super) fn watch(root: Option<&Path>, is_json: bool) -> Result<()> {
    let project = open(root, &Settings::new())?;
    if !project.status()?.initialized {
        return Err(Error::NotInitialized);
    }
    let (mut watches, changes) = Watches::new(&project.root)?;
    let mut is_first = true;
    loop {
        wait_for_git(&project.root);
        // Opened anew each time, so that a changed config takes effect.
        match open(Some(&project.root), &Settings::new())
            .and_then(|project| refresh(project, &mut watches, is_json))
        {
            Err(error @ (Error::Root(_) | Error::NotInitialized)) => return Err(error),
            Err(error) => warn(&format!("error: {error}")),
            Ok(()) => {}
        }
        if std::mem::take(&mut is_first) {
            warn(&format!("Watching {}. Press Ctrl-C to stop.", project.root.display()));
        }
        let _ = changes.recv_timeout(if watches.is_complete { Duration::MAX } else { FALLBACK_POLL });
        let burst = Instant::now();
        while burst.elapsed() < LONGEST_BURST && changes.recv_timeout(QUIET).is_ok() {}
    }
}

fn refresh(mut project: Project, watches: &mut Watches, is_json: bool) -> Result<()> {
    // Nobody is there to agree to spending.
    project.config.model = None;
    // Watched first and swept second, so that a file in a new directory is caught by one or the other.
    while watches.cover(&project.root, project.listing()?) {}
    let answer = project.run(&Request::Patch { files: Vec::new(), mode: PatchMode::Auto })?;
    let written = answer.json["written"].as_array().into_iter().flatten().filter_map(|file| file.as_str());
    watches.add(&project.root, written.map(path::parent));
    if ["written", "removed"].iter().any(|list| answer.json[list].get(0).is_some()) {
        print_answer(&answer, is_json)?;
    }
    Ok(())
}

/// Half-merged files would only churn the maps.
fn wait_for_git(root: &Path) {
    let Some(repository) = Repository::around(root) else { return };
    let Some(operation) = repository.operation_in_progress() else { return };
    warn(&format!("Paused until the {operation} ends."));
    while repository.operation_in_progress().is_some() {
        std::thread::sleep(POLL);
    }
}
