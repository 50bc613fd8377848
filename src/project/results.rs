//! What the operations that write maps take and give back.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::unparsed::UnparsedLanguage;
use crate::{llm::Usage, model::Skip, publish::Mirrored, sync::Discrepancy};

/// What `init` or `reinit` did, or in a dry run would do.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InitResult {
    /// How many files are mapped.
    pub files: usize,
    /// How many directories have a pair.
    pub directories: usize,
    /// The pairs' files that were written. Empty in a dry run.
    pub written: Vec<String>,
    /// Those that were removed. Empty in a dry run.
    pub removed: Vec<String>,
    /// In a dry run, how many files a real one would write.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub would_write: Option<usize>,
    /// What was left out or not read in full, and why.
    pub skipped: Vec<Skip>,
    /// The languages that much of the code is in, but that are not parsed.
    pub unparsed: Vec<UnparsedLanguage>,
    /// The directories whose pairs are under `.pi-map/`, and why.
    pub mirrored: Vec<Mirrored>,
    /// Whether a line was added to `.gitignore`, which a packager would otherwise pass over.
    pub changed_gitignore: bool,
    /// What was spent on a model.
    pub usage: Usage,
}

/// How much a patch may write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PatchMode {
    /// Every pair that differs; the size is reported afterwards.
    #[default]
    Auto,
    /// Only the files' own pairs and their ancestors' indexes.
    Small,
    /// Every pair that differs.
    Structural,
}

/// How far a change reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum PatchSize {
    /// Its own pairs and their ancestors' indexes at most.
    Small,
    /// Further, or to exports or the shape of a directory.
    Structural,
}

/// What `patch` did.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PatchResult {
    /// How far the change reached.
    pub patch_mode: PatchSize,
    /// Why: "export change", "directory-shape change" or "routing impact" for a structural one.
    pub reason: String,
    /// The pairs' files that were written.
    pub written: Vec<String>,
    /// Those that were removed.
    pub removed: Vec<String>,
    /// The named paths that are not mapped, and why.
    pub skipped: Vec<Skip>,
    /// Whether a line was added to `.gitignore`, which a packager would otherwise pass over.
    pub changed_gitignore: bool,
    /// What was spent on a model.
    pub usage: Usage,
}

/// What `validate` found.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ValidateResult {
    /// Whether the maps are true, after the repair if there was one.
    pub ok: bool,
    /// What is still wrong.
    pub discrepancies: Vec<Discrepancy>,
    /// What `fix` repaired.
    pub fixed: Vec<Discrepancy>,
    /// How far the repair reached, if there was one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub patch_mode: Option<PatchSize>,
    /// The pairs' files that the repair wrote, deepest first.
    pub written: Vec<String>,
    /// Those that it removed.
    pub removed: Vec<String>,
    /// What the repair spent on a model.
    pub usage: Usage,
}

/// What `clean` did.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CleanResult {
    /// The files that were removed.
    pub removed: Vec<String>,
    /// Whether our line was taken out of `.gitignore`.
    pub changed_gitignore: bool,
}
