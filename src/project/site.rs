//! Gathers what placing and hiding pairs depends on: the config, git's index and the folders themselves.

use super::{
    Project,
    sweep::{ProjectState, Sweep},
};
use crate::{
    artifact,
    config::Placement,
    discover::Need,
    disk,
    error::{Error, Result},
    model::{INDEX_FILE, MAP_FILE, MIRROR},
    publish::{Habits, IgnoreLines, Insistence, Site},
    sync::Maps,
    text::path,
};

impl Project {
    /// Sweeps the project once its ignore files have the lines that the pairs will need, and no others of ours.
    /// Says whether a line was added to `.gitignore`.
    pub(super) fn hide<'a>(&'a self, sweep: Sweep<'a>, insistence: Insistence) -> Result<(Sweep<'a>, bool)> {
        let (mut sweep, changed_gitignore) = self.add_lines(sweep, insistence)?;
        let maps = sweep.maps()?;
        let is_moving = sweep.hides_maps() && sweep.on_disk().has_strays() && sweep.plan(&maps).moves_pairs();
        let layout = Some((&*maps.snapshot, &maps.placement));
        if is_moving && !IgnoreLines::new(&self.root).remove(layout)?.is_empty() {
            sweep = Sweep::new(self, sweep.state, Need::Pairs)?;
        }
        Ok((sweep, changed_gitignore))
    }

    /// As [`Self::hide`], for a run that moves no pair: the lines that hide them where they are stay.
    pub(super) fn add_lines<'a>(
        &'a self,
        mut sweep: Sweep<'a>,
        insistence: Insistence,
    ) -> Result<(Sweep<'a>, bool)> {
        if sweep.snapshot.files.is_empty() {
            return Ok((sweep, false));
        }
        let maps = sweep.maps()?;
        let (snapshot, placement) = (&*maps.snapshot, &maps.placement);
        placement.require_room(snapshot)?;
        if !sweep.hides_maps() {
            return Ok((sweep, false));
        }
        let added = IgnoreLines::new(&self.root).add(snapshot, placement, insistence)?;
        for file in &added {
            self.notify(format!(
                "Added a line to {file}, since a tool that reads nothing else would take in the maps. Commit it, so that `git stash` leaves it."
            ));
        }
        sweep.warn_of_exposure(&maps);
        if added.is_empty() {
            return Ok((sweep, false));
        }
        // Ignore files are mapped files themselves.
        Ok((Sweep::new(self, sweep.state, Need::Pairs)?, added.contains(&".gitignore")))
    }

    /// A sweep that rests on no guess about what git tracks, as writing or judging the maps needs.
    pub(super) fn certain_sweep<'a>(&'a self, state: &'a mut ProjectState) -> Result<Sweep<'a>> {
        let sweep = Sweep::new(self, state, Need::Pairs)?;
        sweep.listing.git_failure.clone().map_or(Ok(sweep), |words| Err(Error::Git(words)))
    }
}

impl Sweep<'_> {
    /// False for a team that commits its maps.
    pub fn hides_maps(&self) -> bool {
        self.project.config.gitignore && !root_files().any(|file| self.listing.tracked.has_file(&file))
    }

    /// Whether the project has maps, be it only in the part that a sparse checkout leaves out.
    pub fn is_initialized(&self) -> bool {
        let is_skipped = || {
            let absent = self.listing.tracked.absent(&self.project.root);
            root_files().any(|file| absent.contains(&file))
        };
        self.on_disk().is_initialized() || is_skipped()
    }

    /// Gives a notice for each tool that would take in the hidden maps as things stand.
    pub fn warn_of_exposure(&self, maps: &Maps) {
        if !self.hides_maps() {
            return;
        }
        let (snapshot, placement) = (&*maps.snapshot, &maps.placement);
        for file in IgnoreLines::new(&self.project.root).missing(snapshot, placement) {
            self.project.notify(format!(
                "{file} lacks our line, so a packager or linter would take in the maps; `project-map init` adds it."
            ));
        }
        placement.advice(snapshot).for_each(|advice| self.project.notify(advice.to_owned()));
    }

    /// Where pairs may go.
    pub fn site(&self) -> Site {
        let Project { root, config, .. } = self.project;
        let nested = &self.listing.nested_repositories;
        let is_own_pair = |file: &&str| {
            [INDEX_FILE, MAP_FILE].contains(&path::name(file))
                && nested.iter().all(|inner| path::strip(file, inner).is_none())
        };
        let is_hidden = self.hides_maps();
        let (tracked, snapshot) = (&self.listing.tracked, &*self.snapshot);
        let is_tracked_beside = |file: &&str| path::strip(file, MIRROR).is_none() && tracked.has_file(file);
        let committed: Vec<_> = match tracked.is_known() {
            // Some pairs may be committed although the root's is not. Those stay, and the rest are hidden.
            _ if is_hidden => self.on_disk().pair_files().filter(is_tracked_beside).collect(),
            true => tracked.under("").filter(is_own_pair).collect(),
            // An export of a repository keeps the layout that it was committed in.
            false => self.on_disk().pair_files().collect(),
        };
        let mut site = Site {
            nested: nested.clone(),
            has_git: tracked.is_known(),
            habits: Habits::read(root, snapshot),
            ..Site::default()
        };
        for file in committed {
            let directory = artifact::directory_of(file);
            let is_mirrored = directory != path::parent(file);
            *site.committed.entry(directory.to_owned()).or_insert(true) &= is_mirrored;
            site.is_beside |= !is_hidden && !is_mirrored && !directory.is_empty();
        }
        site.is_beside |= config.placement == Placement::Beside;

        let mut bar = |directory: &str, reason| {
            site.barred.insert(directory.to_owned(), reason);
        };
        let candidates =
            self.snapshot.folders[1..].iter().filter(|folder| site.is_beside && folder.is_mapped());
        // A directory that holds its pair has been written to, which spares most of them the question.
        for folder in candidates.filter(|folder| !self.on_disk().has(&path::join(&folder.path, INDEX_FILE))) {
            if !disk::is_writable(&root.join(&folder.path)) {
                bar(&folder.path, "it cannot be written to");
            }
        }
        for directory in self.listing.exposed.iter().filter(|_| is_hidden) {
            bar(directory, "a `!` pattern in an ignore file would show it to git");
        }
        for directory in self.on_disk().occupied() {
            bar(&directory, "something that is not ours has a pair's name there");
        }
        site.barred.retain(|directory, _| site.is_beside || directory.is_empty());
        site.cannot_hide =
            is_hidden.then(|| IgnoreLines::new(root).obstacle(snapshot, site.is_beside)).flatten();
        site
    }
}

fn root_files() -> impl Iterator<Item = String> {
    artifact::root_pairs().into_iter().flat_map(|pair| [pair.index, pair.map])
}
