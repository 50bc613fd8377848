//! Gives an agent our hooks and MCP server, and takes them away. No other code writes to an agent's files.

mod change;
mod launcher;
mod layout;
mod receipt;
mod settings;

use std::{
    env, fs,
    path::{Path, PathBuf},
};

use change::{Change, Kind, read, refusal};
use launcher::Launcher;
use layout::Layout;
use receipt::{Receipt, Undo};
use serde_json::{Value, json};
use settings::{Edit, Entry};

use super::agents::Agent;
use crate::error::{Error, Result};

/// Every change to make. All files are read and checked before one is written.
pub(super) struct Plan {
    agent: Agent,
    /// In order: nothing names the launcher while that is missing.
    changes: Vec<Change>,
    /// Folders of our making, deepest first. They go at the end if they are empty.
    folders: Vec<PathBuf>,
    advice: Vec<String>,
}

impl Plan {
    pub fn addition(agent: Agent) -> Result<Self> {
        let layout = Layout::of(agent)?;
        let program =
            env::current_exe().and_then(dunce::canonicalize).map_err(Error::io("this executable"))?;
        let program = program.to_str().ok_or_else(|| refusal(&program, "its path is not Unicode"))?;
        let mut advice = vec![format!(
            "{} Hooks speak only in projects that `project-map init` has mapped.",
            layout.advice
        )];
        if ["_npx", "dlx"].iter().any(|cache| Path::new(program).iter().any(|part| part == *cache)) {
            advice.push("This copy is in a package manager's cache, which may drop it. To keep the hooks: npm install -g pi-project-map".to_owned());
        }

        let mut receipt = Receipt::read(&layout.folder);
        let mut changes = vec![own(layout.launcher.path, Kind::Script, Launcher::script(program))?];
        for (path, text) in layout.files {
            changes.push(own(path, Kind::Own, text)?);
        }
        for (path, entries) in layout.settings {
            let before = read(&path)?;
            let after = edited(&path, before.as_deref().unwrap_or_default(), &entries, Edit::Add)?;
            if before.as_ref() != Some(&after) {
                let found = without_ours(&path, before.as_deref(), &entries, &receipt)?;
                receipt.settings.insert(path.clone(), Undo::new(found.as_deref(), &after));
            }
            changes.push(Change { path, kind: Kind::Settings, before, after: Some(after) });
        }
        let missing =
            changes.iter().flat_map(|change| change.path.ancestors().skip(1)).filter(|it| !it.exists());
        let folders: Vec<_> = missing.map(Path::to_owned).collect();
        receipt.folders.extend(folders.iter().cloned());
        receipt.folders.sort();
        receipt.folders.dedup();
        changes.insert(0, own(Receipt::path(&layout.folder), Kind::Own, receipt.text())?);
        Self::new(agent, changes, folders, advice)
    }

    pub fn removal(agent: Agent) -> Result<Self> {
        let layout = Layout::of(agent)?;
        let receipt = Receipt::read(&layout.folder);
        let mut changes = Vec::new();
        for (path, entries) in layout.settings {
            let before = read(&path)?;
            let after = without_ours(&path, before.as_deref(), &entries, &receipt)?;
            changes.push(Change { path, kind: Kind::Settings, before, after });
        }
        let files = layout.files.into_iter().rev().map(|(path, _)| path);
        for path in files.chain([layout.launcher.path, Receipt::path(&layout.folder)]) {
            let before = read(&path)?.filter(|text| is_ours(text));
            changes.push(Change { path, kind: Kind::Own, before, after: None });
        }
        let above = changes.iter().flat_map(|change| change.path.ancestors().skip(1));
        let made = above
            .filter(|it| it.starts_with(&layout.folder) || receipt.folders.iter().any(|made| made == it));
        let folders = made.map(Path::to_owned).collect();
        Self::new(agent, changes, folders, Vec::new())
    }

    fn new(
        agent: Agent,
        mut changes: Vec<Change>,
        mut folders: Vec<PathBuf>,
        advice: Vec<String>,
    ) -> Result<Self> {
        changes.retain(|change| !change.is_no_op());
        changes.iter().try_for_each(Change::check)?;
        folders.sort_by(|a, b| b.cmp(a));
        Ok(Self { agent, changes, folders, advice })
    }

    /// Makes every change, or else none.
    pub fn apply(&self) -> Result<()> {
        let outcome = self.changes.iter().enumerate().try_for_each(|(done, change)| {
            change.apply().inspect_err(|_| self.changes[..done].iter().rev().for_each(Change::revert))
        });
        self.folders.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        outcome
    }

    /// What the user should know once it is applied.
    pub fn advice(&self) -> &[String] {
        if self.changes.is_empty() { &[] } else { &self.advice }
    }

    /// Names each file, with a diff of those that are the user's. A preview has a diff of all.
    pub fn text(&self, is_preview: bool) -> String {
        let describe = |change: &Change| {
            let lines = (is_preview || change.kind == Kind::Settings).then(|| change.diff());
            format!("{} {}\n{}", change.action(), change.path.display(), lines.unwrap_or_default())
        };
        let end = match (self.changes.is_empty(), is_preview) {
            (true, _) => format!("Nothing to change for {}.", self.agent.name()),
            (false, true) => "Nothing was changed.".to_owned(),
            (false, false) => String::new(),
        };
        self.changes.iter().map(describe).chain([end]).collect()
    }

    pub fn json(&self, is_preview: bool) -> Value {
        let describe = |change: &Change| json!({ "path": change.path, "action": change.action(), "lines": change.diff() });
        let changes: Vec<_> = self.changes.iter().map(describe).collect();
        json!({ "agent": self.agent.name(), "dryRun": is_preview, "changes": changes, "advice": self.advice() })
    }
}

/// The change that gives a file of ours this text.
fn own(path: PathBuf, kind: Kind, text: String) -> Result<Change> {
    match read(&path)? {
        Some(found) if !is_ours(&found) && !found.trim().is_empty() => {
            Err(refusal(&path, "it is in the way, and not ours"))
        }
        before => Ok(Change { path, kind, before, after: Some(text) }),
    }
}

fn is_ours(text: &str) -> bool {
    text.contains(launcher::NAME) || text.contains(launcher::ORIGIN)
}

/// The user's file as it was before set-up, or if they have changed it since, without our entries.
fn without_ours(
    path: &Path,
    text: Option<&str>,
    entries: &[Entry],
    receipt: &Receipt,
) -> Result<Option<String>> {
    let Some(text) = text else { return Ok(None) };
    match receipt.settings.get(path).and_then(|undo| undo.apply(text)) {
        // A file that we made may since have been moved behind a symlink.
        Some(found) if found.is_some() || !path.is_symlink() => Ok(found),
        _ => edited(path, text, entries, Edit::Remove).map(Some),
    }
}

fn edited(path: &Path, text: &str, entries: &[Entry], edit: Edit) -> Result<String> {
    settings::edited(path, text, entries, edit).map_err(|why| refusal(path, &why))
}
