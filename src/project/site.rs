//! Gathers what placing and hiding pairs depends on: the config, git's index and the folders themselves.

use super::{
    Project,
    look::{Look, Memory},
};
use crate::{
    artifact,
    config::Placement,
    discover::Need,
    disk,
    error::{Error, Result},
    model::{INDEX_FILE, MAP_FILE, MIRROR},
    publish::{Habits, IgnoreLines, Insistence, Site},
    sync::Atlas,
    text::path,
};

impl Project {
    /// Looks at the project once its ignore files have the lines that the pairs will need, and no others of ours.
    /// Says whether a line was added to `.gitignore`.
    pub(super) fn hide<'a>(&'a self, look: Look<'a>, insistence: Insistence) -> Result<(Look<'a>, bool)> {
        let (mut look, changed_gitignore) = self.add_lines(look, insistence)?;
        let atlas = look.atlas()?;
        let is_moving = look.hides_maps() && look.on_disk().has_strays() && look.plan(&atlas).moves_pairs();
        let layout = Some((atlas.snapshot.survey(), &atlas.placement));
        if is_moving && !IgnoreLines::new(&self.root).remove(layout)?.is_empty() {
            look = Look::new(self, look.memory, Need::Pairs)?;
        }
        Ok((look, changed_gitignore))
    }

    /// As [`Self::hide`], for a run that moves no pair: the lines that hide them where they are stay.
    pub(super) fn add_lines<'a>(
        &'a self,
        mut look: Look<'a>,
        insistence: Insistence,
    ) -> Result<(Look<'a>, bool)> {
        if look.snapshot.files.is_empty() {
            return Ok((look, false));
        }
        let atlas = look.atlas()?;
        let (survey, placement) = (atlas.snapshot.survey(), &atlas.placement);
        placement.require_room(survey)?;
        if !look.hides_maps() {
            return Ok((look, false));
        }
        let added = IgnoreLines::new(&self.root).add(survey, placement, insistence)?;
        for file in &added {
            self.notify(format!(
                "Added a line to {file}, since a tool that reads nothing else would take in the maps. Commit it, so that `git stash` leaves it."
            ));
        }
        look.warn_of_exposure(&atlas);
        if added.is_empty() {
            return Ok((look, false));
        }
        // Ignore files are mapped files themselves.
        Ok((Look::new(self, look.memory, Need::Pairs)?, added.contains(&".gitignore")))
    }

    /// A look that rests on no guess about what git tracks, as writing or judging the maps needs.
    pub(super) fn certain_look<'a>(&'a self, memory: &'a mut Memory) -> Result<Look<'a>> {
        let look = Look::new(self, memory, Need::Pairs)?;
        look.listing.git_failure.clone().map_or(Ok(look), |words| Err(Error::Git(words)))
    }
}

impl Look<'_> {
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
    pub fn warn_of_exposure(&self, atlas: &Atlas) {
        if !self.hides_maps() {
            return;
        }
        let (survey, placement) = (atlas.snapshot.survey(), &atlas.placement);
        for file in IgnoreLines::new(&self.project.root).missing(survey, placement) {
            self.project.notify(format!(
                "{file} lacks our line, so a packager or linter would take in the maps; `project-map init` adds it."
            ));
        }
        placement.advice(survey).for_each(|advice| self.project.notify(advice.to_owned()));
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
        let (tracked, survey) = (&self.listing.tracked, self.snapshot.survey());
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
            habits: Habits::read(root, survey),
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
            is_hidden.then(|| IgnoreLines::new(root).obstacle(survey, site.is_beside)).flatten();
        site
    }
}

fn root_files() -> impl Iterator<Item = String> {
    artifact::root_pairs().into_iter().flat_map(|pair| [pair.index, pair.map])
}
