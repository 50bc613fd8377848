//! The tools that neither a marker nor a line in an ignore file turns away. Only the user can, so we tell them how.

use super::{
    Placement,
    habits::Habit::{EslintOnMarkdown, NamesMirrorToCargo, OldEslint},
    hazards::{self, Sign::Holds},
};
use crate::{
    error::{Error, Result},
    model::{Ecosystem, MAP_FILE, MIRROR, Manifest},
    snapshot::Snapshot,
    text::path,
};

impl Placement {
    /// Fails if a Cargo workspace would take a folder of ours for a member, which stops every cargo command.
    pub fn require_room(&self, snapshot: &Snapshot) -> Result<()> {
        if self.habits.has(NamesMirrorToCargo) {
            return Ok(());
        }
        let globs = hazards::packages(snapshot, 0).flat_map(|package| &package.members);
        let members =
            hazards::matcher(globs.filter(|glob| glob.starts_with('*')).map(|glob| format!("/{glob}")));
        let mut ours = snapshot.folders.iter().map(|folder| path::join(MIRROR, &folder.path));
        if !members.is_empty() && ours.any(|folder| members.matched(folder, true).is_ignore()) {
            return Err(Error::Root(
                "Cargo would take .pi-map/ for a member of this workspace, and fail; add \".pi-map\" to `exclude` under [workspace] in Cargo.toml, and commit that".to_owned(),
            ));
        }
        Ok(())
    }

    /// What the user must do to keep a tool out of `.pi-map/`.
    pub fn advice(&self, snapshot: &Snapshot) -> impl Iterator<Item = &'static str> {
        let eslint = (self.habits.has(OldEslint) && self.habits.has(EslintOnMarkdown))
            .then_some("ESLint 9 would check the maps; add \".pi-map/\" to the `ignores` of its config.");
        let packages = hazards::packages(snapshot, 0).filter(move |package| ships_mirror(snapshot, package));
        eslint.into_iter().chain(packages.map(|package| match package.ecosystem {
            Ecosystem::Npm => "`files` in package.json would ship the maps; begin each of its patterns with a folder's name.",
            _ => "pyproject.toml would ship the maps; begin each pattern that it includes with a folder's name.",
        }))
    }
}

/// Whether the list of files of `package` reaches into `.pi-map/`, for a packager that puts it above the markers.
fn ships_mirror(snapshot: &Snapshot, package: &Manifest) -> bool {
    let is_npm = package.ecosystem == Ecosystem::Npm;
    let overrides_markers = package.is_editor_extension
        || is_npm && !package.is_private && Holds("yarn.lock").marks(snapshot, 0)
        || ["poetry", "uv_build"].iter().any(|name| package.build_backend.starts_with(name));
    // From version 2, Yarn looks for a pattern without a slash in every folder.
    let anchor = if is_npm && Holds(".yarnrc.yml").marks(snapshot, 0) { "" } else { "/" };
    let patterns = package.ships.iter().flatten().filter(|pattern| pattern.starts_with('*'));
    let ships = || hazards::matcher(patterns.map(|pattern| format!("{anchor}{pattern}")));
    overrides_markers && ships().matched_path_or_any_parents(path::join(MIRROR, MAP_FILE), false).is_ignore()
}
