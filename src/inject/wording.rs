//! The fixed sentences that an agent is told.

use super::Intent;
use crate::{
    artifact::PROTOCOL,
    model::Pair,
    text::{count, quote},
};

/// Who keeps the maps true, which decides what a block asks of its reader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Upkeep {
    /// The reader does.
    ByHand,
    /// The host does, as Pi does. It brings source with each task too, so no map need be read first.
    ByHost,
}

impl Upkeep {
    /// The line that opens a block.
    pub fn reminder(self) -> &'static str {
        match self {
            Self::ByHand => {
                "Project map. For a task's source, ask project_map_context (`project-map context`). Keep it true: after edits run project_map_patch (`project-map patch`)."
            }
            Self::ByHost => "Project map, added by pi-project-map. It keeps itself up to date.",
        }
    }

    /// The rules that the root index opens with there.
    pub fn protocol(self) -> &'static str {
        match self {
            Self::ByHand => PROTOCOL,
            Self::ByHost => {
                "\
1. A task may come with a context bundle. Start from its source; for more, ask project_map_context or search.
2. For a directory's layout, follow `index:` and `map:` links. Do not guess their paths.
3. Where source and a map disagree, source is right. Never edit a map."
            }
        }
    }
}

/// Stands in for the block before `init`.
pub const UNMAPPED: &str = "This project has no map yet, so none is loaded. Run project_map_init (`project-map init`) to give each directory an index and a map. project_map_context (`project-map context`) finds a task's files even without them.";

/// Stands in for the block when the root pair is damaged.
pub const UNREADABLE: &str = "This project's root pair (.pi-map.index.md and .pi-map.md) is incomplete or unreadable, so no map is loaded. Run project_map_validate with fix (`project-map validate --fix`) to repair it.";

/// Says which of the pairs' `files` differ from the tree, if any do.
pub fn stale(files: &[String]) -> Option<String> {
    const NAMED: usize = 3;
    let named: Vec<_> = files.iter().take(NAMED).map(|file| quote(file)).collect();
    let more = if files.len() > NAMED { ", …" } else { "" };
    (!files.is_empty()).then(|| {
        format!(
            "Stale: the source has moved on from {} ({}{more}). To update: project_map_validate with fix (`project-map validate --fix`).",
            count(files.len(), "map file"),
            named.join(", ")
        )
    })
}

/// The one line that goes before sensitive work.
pub fn reminder(intent: Intent) -> &'static str {
    match intent {
        Intent::Edit => {
            "Project map reminder: before you change a signature or an export, project_map_impact shows what depends on it."
        }
        Intent::Architecture => {
            "Project map reminder: the map gives the architecture in outline; check each claim against the source."
        }
    }
}

/// Tells of maps that are not preloaded, and where their `root_pair` is.
pub fn available(root_pair: &Pair) -> String {
    format!(
        "This project is mapped, and nothing is preloaded (advisory mode). Start at {} and follow its links, or ask project_map_context which files a task touches. The maps keep themselves up to date. Index routes, map orients, source decides.",
        root_pair.index
    )
}
