//! What should be on disk: every directory's model, as a pure function of the tree, the config and the model text.

use std::{
    hash::BuildHasher,
    sync::{Arc, OnceLock},
};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3DefaultBuilder, xxh3_64};

use crate::{
    artifact::{self, Side},
    config::Config,
    graph::{Folder, FolderId},
    model::{Child, DirectoryModel, FileEntry, Statement, decode, encode},
    publish::{Placement, Site},
    routing,
    snapshot::Snapshot,
    store::Blobs,
    summarizer::Summaries,
    summary::{self, Prose},
    text::path,
};

const MAX_LIKELY: usize = 5;
const MAX_DIRTY_NAMED: usize = 10;
const MAX_CONCEPT_FILES: usize = 8;

const SAVED: &str = "maps";

/// The pairs of a [`Snapshot`]. A directory's model is made when its inputs have changed, or when it is asked for.
pub struct Maps {
    /// What it was made from.
    pub snapshot: Arc<Snapshot>,
    /// The model text that went into it.
    pub summaries: Arc<Summaries>,
    /// Every purpose and role, those that a map has no room for included.
    pub prose: Prose,
    /// Where each pair lives.
    pub placement: Placement,
    /// By [`FolderId`].
    pub(super) pages: Vec<Page>,
    /// By [`FolderId`].
    models: Vec<OnceLock<Box<DirectoryModel>>>,
    tag_cap: usize,
    workflow_cap: usize,
}

/// What the cache keeps of one folder's pair, which is enough to tell whether the one on disk is right.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Page {
    /// The hash of all that it is made from.
    inputs: u64,
    role: String,
    /// Those of the index and the map.
    pub hashes: [u64; 2],
    /// How many of its files have a summary that is out of date.
    pub dirty: usize,
}

impl Maps {
    /// The maps of `snapshot`. What `cache` holds of earlier ones only saves time.
    pub fn new(
        snapshot: Arc<Snapshot>,
        config: &Config,
        summaries: Arc<Summaries>,
        site: &Site,
        cache: &Blobs,
    ) -> Self {
        let (mut inputs, placement) = rayon::join(
            || summary::folder_inputs(&snapshot),
            || Placement::new(&snapshot, config.placement, site),
        );
        // A model's hints may name any file.
        let paths: Vec<_> =
            snapshot.files.iter().filter(|_| summaries.is_in_use).map(|file| &file.path).collect();
        let settings =
            Xxh3DefaultBuilder.hash_one((config.tag_cap, config.workflow_hint_cap, summaries.hash, paths));
        for (folder, inputs) in snapshot.folders.iter().zip(&mut inputs) {
            let places = (
                folder.parent.map(|parent| placement.is_mirrored[parent]),
                &placement.is_mirrored[folder.subtree.clone()],
            );
            *inputs = Xxh3DefaultBuilder.hash_one((*inputs, settings, places));
        }

        let saved: Vec<Page> = cache.get(SAVED).map(|bytes| decode(&bytes)).unwrap_or_default();
        let mut saved: FxHashMap<_, _> = saved.into_iter().map(|page| (page.inputs, page)).collect();
        let known: Vec<_> = inputs.iter().map(|inputs| saved.remove(inputs)).collect();
        let has_news = known.iter().any(Option::is_none);
        let roles = known.iter().map(|page| Some(page.as_ref()?.role.clone()));
        let mut maps = Self {
            prose: Prose::new(snapshot.clone(), summaries.clone(), roles),
            pages: Vec::new(),
            models: vec![OnceLock::new(); inputs.len()],
            tag_cap: config.tag_cap,
            workflow_cap: config.workflow_hint_cap,
            snapshot,
            summaries,
            placement,
        };
        let pages = known.into_par_iter().zip(inputs).enumerate().with_max_len(1);
        maps.pages =
            pages.map(|(id, (page, inputs))| page.unwrap_or_else(|| maps.page(id, inputs))).collect();
        if has_news {
            cache.put(SAVED, &encode(&maps.pages));
        }
        maps
    }

    /// Each folder that gets a pair, parents first.
    pub fn mapped(&self) -> impl DoubleEndedIterator<Item = (FolderId, &Folder)> {
        self.snapshot.folders.iter().enumerate().filter(|(_, folder)| folder.is_mapped())
    }

    /// How many files lie in the folders that get a pair.
    pub fn file_count(&self) -> usize {
        self.mapped().map(|(_, folder)| folder.files.len()).sum()
    }

    /// How many files have a summary that is out of date.
    pub fn dirty_count(&self) -> usize {
        self.pages.iter().map(|page| page.dirty).sum()
    }

    /// What the pair of a mapped folder says.
    pub fn model(&self, id: FolderId) -> &DirectoryModel {
        self.models[id].get_or_init(|| Box::new(self.build(id)))
    }

    /// The models of all mapped folders, parents first.
    pub fn all_models(&self) -> Vec<&DirectoryModel> {
        self.mapped().collect::<Vec<_>>().into_par_iter().map(|(id, _)| self.model(id)).collect()
    }

    fn page(&self, id: FolderId, inputs: u64) -> Page {
        let page = Page { inputs, role: self.prose.role(id).to_owned(), ..Page::default() };
        if !self.snapshot.folders[id].is_mapped() {
            return page;
        }
        let model = self.model(id);
        let hashes = Side::BOTH.map(|side| xxh3_64(artifact::render(model, side).as_bytes()));
        Page { hashes, dirty: model.dirty.len() + model.dirty_unnamed, ..page }
    }

    fn build(&self, id: FolderId) -> DirectoryModel {
        let snapshot = &*self.snapshot;
        let folder = &snapshot.folders[id];
        let locate = |id| self.placement.locate(snapshot, id);
        let ranked = summary::top_files(snapshot, id, folder.files.iter().copied(), usize::MAX);
        let areas = summary::areas(snapshot, id);
        let (written_arch, written_symbols, written_workflows) =
            (self.summaries.directory(&folder.path, &snapshot.files))
                .map_or_else(Default::default, |text| (text.arch, text.symbols, text.workflows));
        let texts =
            || ranked.iter().filter_map(|&file| Some((file, self.summaries.file(&snapshot.files[file])?)));

        let child = |&child: &FolderId| Child {
            name: path::name(&snapshot.folders[child].path).to_owned(),
            role: self.prose.role(child).to_owned(),
            pair: snapshot.folders[child].is_mapped().then(|| locate(child)),
        };
        let likely = ranked.iter().copied().filter(|&file| summary::is_likely(snapshot, id, file));
        let mut likely: Vec<_> = likely.take(MAX_LIKELY).collect();
        likely.sort_unstable();
        let brief = |&file: &usize| FileEntry {
            name: snapshot.name(file).to_owned(),
            purpose: self.prose.purpose(file).to_owned(),
            ..FileEntry::default()
        };
        let mut dirty: Vec<_> = texts()
            .filter(|(_, text)| text.is_stale)
            .map(|(file, _)| snapshot.name(file).to_owned())
            .collect();
        dirty.sort_unstable();
        let dirty_unnamed = dirty.split_off(dirty.len().min(MAX_DIRTY_NAMED)).len();
        let symbols = routing::symbols(snapshot, id, &written_symbols);
        let concepts = texts().take(MAX_CONCEPT_FILES).flat_map(|(_, text)| text.concepts).collect();
        let arch = Some(written_arch)
            .filter(|line| !line.is_empty())
            .map(Statement::Prose)
            .into_iter()
            .chain(summary::arch(snapshot, &self.prose, id, &areas));

        let mut model = DirectoryModel {
            dir: folder.path.clone(),
            pair: locate(id),
            role: self.prose.role(id).to_owned(),
            parent: folder.parent.map(locate),
            children: folder.children.iter().map(child).collect(),
            likely: likely.iter().map(brief).collect(),
            arch: arch.collect(),
            tags: routing::tags(snapshot, id, &areas, &ranked, &symbols, concepts, self.tag_cap),
            workflows: routing::workflows(
                snapshot,
                id,
                &areas,
                &ranked,
                written_workflows,
                |id| locate(id).index,
                self.workflow_cap,
            ),
            symbols,
            dirty,
            dirty_unnamed,
            ..DirectoryModel::default()
        };
        artifact::fit_files(&mut model, snapshot, &self.prose, &self.summaries, &ranked);
        model
    }
}
