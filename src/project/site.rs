//! Gathers what placing and hiding pairs depends on: the config, git's index and the folders themselves.

use super::{
    Project,
    look::{Look, Memory},
};
use crate::{
    artifact,
    config::Placement,
    disk,
    error::{Error, Result},
    model::{INDEX_FILE, MAP_FILE},
    publish::{IgnoreLines, Insistence, Site},
    store::Need,
    text::path,
};

impl Project {
    /// Looks at the project once our lines are in the ignore files that need them, and says whether that changed a
    /// file in the root.
    pub(super) fn hide<'a>(&'a self, mut look: Look<'a>, insistence: Insistence) -> Result<(Look<'a>, bool)> {
        if look.snapshot.files.is_empty() || !look.hides_maps() {
            return Ok((look, false));
        }
        let (atlas, lines) = (look.atlas()?, IgnoreLines::new(&self.root));
        let (survey, placement) = (atlas.snapshot.survey(), &atlas.placement);
        let added = lines.add(survey, placement, insistence)?;
        for file in &added {
            self.notify(format!(
                "Added a line to {file}, since a tool that reads nothing else would take in the maps."
            ));
        }
        let is_moving = look.on_disk().has_strays() && look.plan(&atlas).moves_pairs();
        let removed = if is_moving { lines.remove(Some((survey, placement)))? } else { Vec::new() };
        if added.is_empty() && removed.is_empty() {
            return Ok((look, false));
        }
        // Ignore files are mapped files themselves.
        Ok((Look::new(self, look.memory, Need::Facts)?, added.contains(&".gitignore")))
    }

    /// A look that rests on no guess about what git tracks, as writing or judging the maps needs.
    pub(super) fn certain_look<'a>(&'a self, memory: &'a mut Memory) -> Result<Look<'a>> {
        let look = Look::new(self, memory, Need::Facts)?;
        look.listing.git_failure.clone().map_or(Ok(look), |words| Err(Error::Git(words)))
    }
}

impl Look<'_> {
    /// False for a team that commits its maps.
    pub fn hides_maps(&self) -> bool {
        let mut root_files = artifact::root_pairs().into_iter().flat_map(|pair| [pair.index, pair.map]);
        self.project.config.gitignore && !root_files.any(|file| self.listing.tracked.has_file(&file))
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
        let committed: Vec<_> = match self.listing.tracked.is_known() {
            _ if is_hidden => Vec::new(),
            true => self.listing.tracked.under("").filter(is_own_pair).collect(),
            // An export of a repository keeps the layout that it was committed in.
            false => self.on_disk().pair_files().collect(),
        };
        let mut site = Site { nested: nested.clone(), ..Site::default() };
        for file in committed {
            let directory = artifact::directory_of(file);
            let is_mirrored = directory != path::parent(file);
            *site.committed.entry(directory.to_owned()).or_insert(true) &= is_mirrored;
            site.is_beside |= !is_mirrored && !directory.is_empty();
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
        site.cannot_hide = is_hidden.then(|| IgnoreLines::new(root).obstacle(site.is_beside)).flatten();
        site
    }
}
