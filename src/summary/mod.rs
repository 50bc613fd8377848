//! The prose of a map: derived from doc comments, READMEs, manifests and names, or written by a model.

mod arch;
mod areas;
mod commands;
mod entry;
mod evidence;
mod inputs;
mod makeup;
mod names;
mod parts;
mod places;
mod purpose;
mod rank;
mod role;
mod share;
mod stated;
mod wording;

use std::sync::{Arc, OnceLock};

pub use arch::{arch, homes};
pub use areas::{Area, areas};
pub use entry::entry_points;
pub use inputs::folder_inputs;
pub use names::{is_collection, is_filler, is_tooling, is_vague};
pub use parts::{build_files, is_package};
pub use places::leading_file;
pub use rank::{code_lines, is_likely, main_definitions, own_code, top_files};
pub use role::has_telling_role;
pub use stated::stated_role;

use crate::{graph::FolderId, model::FileId, snapshot::Snapshot, summarizer::Summaries};
use wording::{join_words, only_repeats, without_preamble};

/// Every file's purpose and every folder's role, each made when it is first asked for. A model's text takes the place
/// of derived text where there is some.
pub struct Prose {
    snapshot: Arc<Snapshot>,
    summaries: Arc<Summaries>,
    purposes: Vec<OnceLock<String>>,
    roles: Vec<OnceLock<String>>,
    commands: commands::Commands,
}

impl Prose {
    /// The prose of `snapshot`, given by [`FolderId`] the `roles` that are known already.
    pub fn new(
        snapshot: Arc<Snapshot>,
        summaries: Arc<Summaries>,
        roles: impl Iterator<Item = Option<String>>,
    ) -> Self {
        let roles = roles.map(|role| role.map_or_else(OnceLock::new, OnceLock::from)).collect();
        Self {
            purposes: vec![OnceLock::new(); snapshot.files.len()],
            roles,
            snapshot,
            summaries,
            commands: Default::default(),
        }
    }

    /// Empty where there is nothing worth saying.
    pub fn purpose(&self, file: FileId) -> &str {
        self.purposes[file].get_or_init(|| purpose(&self.snapshot, &self.summaries, file))
    }

    /// What `folder` is for.
    pub fn role(&self, folder: FolderId) -> &str {
        let snapshot = &*self.snapshot;
        let summaries = || self.summaries.directory(&snapshot.folders[folder].path, &snapshot.files);
        self.roles[folder]
            .get_or_init(|| summaries().map_or_else(|| role::derive(snapshot, folder), |text| text.role))
    }
}

/// What `file` is for, as its map says.
pub fn purpose(snapshot: &Snapshot, summaries: &Summaries, file: FileId) -> String {
    summaries.file(&snapshot.files[file]).map_or_else(|| purpose::derive(snapshot, file), |text| text.purpose)
}
