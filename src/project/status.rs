//! The questions about the maps themselves: how they stand, and what one pair says.

use serde::Serialize;
use ts_rs::TS;

use super::{
    Project,
    root::not_found,
    unparsed::{UnparsedLanguage, unparsed_languages},
};
use crate::{
    artifact::{self, Side},
    config::InjectionMode,
    discover::Listing,
    discover::Need,
    error::Result,
    inject::Upkeep,
    model::{Pair, Skip},
    publish::Mirrored,
};

/// How a project's maps stand.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct StatusResult {
    /// Whether the project has maps.
    pub initialized: bool,
    /// Whether every pair is what `init` would write now.
    pub fresh: bool,
    /// The pairs' files that are out of date, missing or orphaned. Empty before `init`.
    pub stale: Vec<String>,
    /// How many files have model text that predates their outline.
    pub dirty: usize,
    /// How many files and directories await a model's text. Zero until a model is chosen or has been used.
    pub owed: usize,
    /// How many files are mapped.
    pub files: usize,
    /// How many directories have a pair, or would get one.
    pub directories: usize,
    /// What is left out or not read in full, and why.
    pub skipped: Vec<Skip>,
    /// The languages that much of the code is in, but that are not parsed.
    pub unparsed: Vec<UnparsedLanguage>,
    /// The directories whose pairs are under `.pi-map/`, and why.
    pub mirrored: Vec<Mirrored>,
    /// How Pi puts maps in the agent's context.
    pub prompt_injection_mode: InjectionMode,
    /// The size of the injected block when the context window is unknown, which is its largest. 0 before `init`.
    pub payload_tokens: usize,
}

/// A directory's index and map as they should read now, whether or not they are on disk.
#[derive(Debug, Serialize, TS)]
pub struct PairResult {
    /// Where they belong.
    pub paths: Pair,
    /// The index's text.
    pub index: String,
    /// The map's text.
    pub map: String,
}

impl Project {
    /// How the maps stand. Changes nothing in the project.
    pub fn status(&self) -> Result<StatusResult> {
        self.sweep(Need::Pairs, |sweep| {
            let maps = sweep.maps()?;
            let initialized = sweep.is_initialized();
            if initialized {
                sweep.warn_of_exposure(&maps);
            }
            let stale = if initialized { sweep.plan(&maps).stale_files() } else { Vec::new() };
            let payload = self.payload_of(&maps, None, Upkeep::ByHand, stale.clone());
            Ok(StatusResult {
                payload_tokens: if payload.included.is_empty() { 0 } else { payload.tokens },
                initialized,
                fresh: initialized && stale.is_empty(),
                stale,
                dirty: maps.dirty_count(),
                owed: match maps.summaries.is_in_use || self.config.model.is_some() {
                    true => maps.summaries.owed(&maps.snapshot.files, &maps.snapshot.graph),
                    false => 0,
                },
                files: maps.file_count(),
                directories: maps.mapped().count(),
                skipped: sweep.skipped(),
                unparsed: unparsed_languages(&maps.snapshot.files),
                mirrored: maps.placement.mirrored.clone(),
                prompt_injection_mode: self.config.prompt_injection_mode,
            })
        })
    }

    /// The current pair of `directory`.
    pub fn pair(&self, directory: &str) -> Result<PairResult> {
        let target = self.inside(directory)?;
        self.sweep(Need::Pairs, |sweep| {
            let maps = sweep.maps()?;
            let (id, _) = maps
                .mapped()
                .find(|(_, folder)| folder.path == target)
                .ok_or_else(|| not_found(&sweep.listing, &target))?;
            let model = maps.model(id);
            let [index, map] = Side::BOTH.map(|side| artifact::render(model, side));
            Ok(PairResult { paths: model.pair.clone(), index, map })
        })
    }

    /// What a walk finds, for a watcher.
    pub fn listing(&self) -> Result<Listing> {
        self.with_state(|state| state.list(self, Need::Pairs))
    }
}
