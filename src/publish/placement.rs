//! Where each pair lives: in its directory, or under `.pi-map/`.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::{
    Habits,
    habits::Habit::ChecksMarkdown,
    hazards::{self, IN_ROOT, IN_SUBTREE},
};
use crate::{
    artifact::pair_in,
    config::Placement as Setting,
    graph::FolderId,
    model::{MIRROR, Pair},
    snapshot::Snapshot,
    text::path,
};

/// A subtree or directory whose pairs are under `.pi-map/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Mirrored {
    /// From the root.
    pub path: String,
    /// Why.
    pub reason: &'static str,
}

/// What the disk and git say about where pairs may go.
#[derive(Default, Hash)]
pub struct Site {
    /// Whether pairs go beside the source: by the config, or because a team has committed them there.
    pub is_beside: bool,
    /// Why nothing can be hidden outside `.pi-map/`, if that is so.
    pub cannot_hide: Option<&'static str>,
    /// Whether git knows the project.
    pub has_git: bool,
    /// How the project runs its tools.
    pub habits: Habits,
    /// Other repositories and mapped projects below the root, sorted.
    pub nested: Vec<String>,
    /// The directories that cannot take a pair, with the reason.
    pub barred: BTreeMap<String, &'static str>,
    /// The directories whose pairs are committed, and whether those are under `.pi-map/`.
    pub committed: BTreeMap<String, bool>,
}

/// Where each folder's pair lives.
pub struct Placement {
    /// The outermost mirrored directories.
    pub mirrored: Vec<Mirrored>,
    /// By folder. One without a pair counts as mirrored.
    pub is_mirrored: Vec<bool>,
    /// How the project runs its tools.
    pub habits: Habits,
}

impl Placement {
    /// Places every folder.
    pub fn new(snapshot: &Snapshot, setting: Setting, site: &Site) -> Self {
        let mut reasons = match setting {
            Setting::Mirror => vec![Some("placement is \"mirror\""); snapshot.folders.len()],
            _ => reasons(snapshot, site),
        };
        for (folder, reason) in snapshot.folders.iter().zip(&mut reasons) {
            match site.committed.get(&folder.path).filter(|_| setting == Setting::Auto) {
                Some(true) => *reason = reason.or(Some("it is committed there")),
                Some(false) => *reason = None,
                None => {}
            }
            *reason = reason.or(site.barred.get(&folder.path).copied());
        }
        let folders = || snapshot.folders.iter().zip(&reasons);
        let mirrored = folders().filter_map(|(folder, &reason)| {
            let is_outermost =
                folder.is_mapped() && folder.parent.is_none_or(|parent| reasons[parent] != reason);
            Some(Mirrored {
                reason: reason.filter(|_| is_outermost)?,
                path: path::display(&folder.path).to_owned(),
            })
        });
        Self {
            mirrored: mirrored.collect(),
            habits: site.habits.clone(),
            is_mirrored: folders().map(|(folder, reason)| reason.is_some() || !folder.is_mapped()).collect(),
        }
    }

    /// Where the pair of `id` lives.
    pub fn locate(&self, snapshot: &Snapshot, id: FolderId) -> Pair {
        let directory = &snapshot.folders[id].path;
        if self.is_mirrored[id] { pair_in(&path::join(MIRROR, directory)) } else { pair_in(directory) }
    }

    /// Whether any pair is outside `.pi-map/`.
    pub fn has_strays(&self) -> bool {
        self.is_mirrored.contains(&false)
    }
}

/// By folder, why its pair is better not in it.
fn reasons(snapshot: &Snapshot, site: &Site) -> Vec<Option<&'static str>> {
    let first = |hazards: &[(hazards::Sign, &'static str)], id| {
        hazards.iter().find(|(sign, _)| sign.marks(snapshot, id)).map(|&(_, reason)| reason)
    };
    let mut reasons = vec![site.cannot_hide; snapshot.folders.len()];
    if !site.is_beside {
        reasons[1..].fill(Some("only placement \"beside\" puts pairs in your folders"));
        let checked = site.habits.has(ChecksMarkdown).then_some("a formatter or linter would check it");
        reasons[0] = reasons[0].or_else(|| first(IN_ROOT, 0)).or(checked);
    }
    let candidates = if site.is_beside { snapshot.folders.len() } else { 1 };
    for (id, folder) in snapshot.folders.iter().enumerate().take(candidates) {
        let is_nested = site.nested.binary_search(&folder.path).is_ok();
        let nested = is_nested.then_some("it is another repository or mapped project");
        let is_packed = !site.has_git && hazards::is_packed_without_git(snapshot, id);
        let packed = is_packed.then_some("its build backend packs every file in it");
        let in_subtree = nested.or_else(|| first(IN_SUBTREE, id)).or(packed);
        let subtree =
            in_subtree.into_iter().flat_map(|reason| folder.subtree.clone().map(move |id| (id, reason)));
        for (below, reason) in subtree.chain(hazards::listed(snapshot, id)) {
            reasons[below].get_or_insert(reason);
        }
    }
    reasons
}
