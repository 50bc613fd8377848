//! What should be on disk: every directory's model, as a pure function of the tree, the config and the model text.

use std::sync::Arc;

use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    artifact::{self, Side},
    config::Config,
    graph::{self, Folder, FolderId, Graph},
    model::{Child, DirectoryModel, File, FileEntry, Statement},
    publish::{Placement, Site},
    routing,
    summarizer::Summaries,
    summary::{self, Prose, Settled, Survey},
    text::path,
};

const MAX_LIKELY: usize = 5;
const MAX_DIRTY_NAMED: usize = 10;
const MAX_CONCEPT_FILES: usize = 8;

/// A project's files at one moment, with their graph and folders.
pub struct Snapshot {
    /// Sorted by path.
    pub files: Vec<File>,
    /// Their imports.
    pub graph: Graph,
    /// Parents before their children.
    pub folders: Vec<Folder>,
}

/// The pairs of a [`Snapshot`].
pub struct Atlas {
    /// What it was made from.
    pub snapshot: Arc<Snapshot>,
    /// The model text that went into it.
    pub summaries: Summaries,
    /// Every purpose and role, those that a map has no room for included.
    pub prose: Prose,
    /// Where each pair lives.
    pub placement: Placement,
    /// By [`FolderId`]; `None` for a folder that gets no pair.
    pub models: Vec<Option<Arc<DirectoryModel>>>,
    /// The hashes of each model's index and map.
    pub(super) hashes: Vec<[u64; 2]>,
}

impl Snapshot {
    /// Resolves the imports of `files`, which are sorted by path. An `earlier` snapshot only saves time.
    pub fn new(files: Vec<File>, earlier: Option<&Self>) -> Self {
        let earlier = earlier.filter(|earlier| earlier.has_shape_of(&files));
        let relinked = earlier.and_then(|earlier| earlier.graph.relinked(&earlier.files, &files));
        let graph = relinked.unwrap_or_else(|| Graph::build(&files));
        Self { folders: graph::folders(&files, &graph), graph, files }
    }

    /// A borrowed view of it.
    pub fn survey(&self) -> Survey<'_> {
        Survey { files: &self.files, graph: &self.graph, folders: &self.folders }
    }

    /// Whether `files` have the same paths and kinds, and so the same ids and folders.
    fn has_shape_of(&self, files: &[File]) -> bool {
        self.files.len() == files.len()
            && self.files.iter().zip(files).all(|(a, b)| a.kind == b.kind && a.path == b.path)
    }
}

impl Atlas {
    /// Builds every model. An `earlier` atlas, made with the same config and model text, only saves time.
    pub fn new(
        snapshot: Arc<Snapshot>,
        config: &Config,
        summaries: Summaries,
        site: &Site,
        earlier: Option<&Self>,
    ) -> Self {
        let survey = snapshot.survey();
        let earlier = earlier.filter(|earlier| earlier.snapshot.has_shape_of(survey.files));
        let earlier = earlier.map(|earlier| (earlier, Settled::between(earlier.snapshot.survey(), survey)));
        let (prose, placement) = rayon::join(
            || {
                Prose::new(
                    survey,
                    &summaries,
                    earlier.as_ref().map(|(earlier, settled)| (&earlier.prose, settled)),
                )
            },
            || Placement::new(survey, config.placement, site),
        );
        let earlier = earlier.filter(|(earlier, _)| earlier.placement.is_mirrored == placement.is_mirrored);
        let mut atlas =
            Self { snapshot, summaries, prose, placement, models: Vec::new(), hashes: Vec::new() };
        let page = |id: FolderId| match &earlier {
            Some((earlier, settled)) if settled.folders[id] => {
                (earlier.models[id].clone(), earlier.hashes[id])
            }
            _ if !atlas.snapshot.folders[id].is_mapped() => (None, [0; 2]),
            _ => {
                let model = atlas.model(id, config);
                let hashes = Side::BOTH.map(|side| xxh3_64(artifact::render(&model, side).as_bytes()));
                (Some(Arc::new(model)), hashes)
            }
        };
        (atlas.models, atlas.hashes) = (0..atlas.snapshot.folders.len()).into_par_iter().map(page).unzip();
        atlas
    }

    /// Each folder that gets a pair, with its model, parents first.
    pub fn mapped(&self) -> impl DoubleEndedIterator<Item = (FolderId, &DirectoryModel)> {
        self.models.iter().enumerate().filter_map(|(id, model)| Some((id, model.as_deref()?)))
    }

    /// How many files lie in the folders that get a pair.
    pub fn file_count(&self) -> usize {
        self.mapped().map(|(id, _)| self.snapshot.folders[id].files.len()).sum()
    }

    fn model(&self, id: FolderId, config: &Config) -> DirectoryModel {
        let survey = self.snapshot.survey();
        let folder = &survey.folders[id];
        let locate = |id| self.placement.locate(survey, id);
        let ranked = summary::top_files(survey, id, folder.files.iter().copied(), usize::MAX);
        let areas = summary::areas(survey, id);
        let (written_arch, written_symbols, written_workflows) =
            (self.summaries.directory(&folder.path, survey.files))
                .map_or_else(Default::default, |text| (text.arch, text.symbols, text.workflows));
        let texts =
            || ranked.iter().filter_map(|&file| Some((file, self.summaries.file(&survey.files[file])?)));

        let child = |&child: &FolderId| Child {
            name: path::name(&survey.folders[child].path).to_owned(),
            role: self.prose.roles[child].clone(),
            pair: survey.folders[child].is_mapped().then(|| locate(child)),
        };
        let likely = ranked.iter().copied().filter(|&file| summary::is_likely(survey, id, file));
        let mut likely: Vec<_> = likely.take(MAX_LIKELY).collect();
        likely.sort_unstable();
        let brief = |&file: &usize| FileEntry {
            name: survey.name(file).to_owned(),
            purpose: self.prose.purposes[file].clone(),
            ..FileEntry::default()
        };
        let mut dirty: Vec<_> =
            texts().filter(|(_, text)| text.is_stale).map(|(file, _)| survey.name(file).to_owned()).collect();
        dirty.sort_unstable();
        let dirty_unnamed = dirty.split_off(dirty.len().min(MAX_DIRTY_NAMED)).len();
        let symbols = routing::symbols(survey, id, &written_symbols);
        let concepts = texts().take(MAX_CONCEPT_FILES).flat_map(|(_, text)| text.concepts).collect();
        let arch = Some(written_arch)
            .filter(|line| !line.is_empty())
            .map(Statement::Prose)
            .into_iter()
            .chain(summary::arch(survey, &self.prose, id, &areas));

        let mut model = DirectoryModel {
            dir: folder.path.clone(),
            pair: locate(id),
            role: self.prose.roles[id].clone(),
            parent: folder.parent.map(locate),
            children: folder.children.iter().map(child).collect(),
            likely: likely.iter().map(brief).collect(),
            arch: arch.collect(),
            tags: routing::tags(survey, id, (&areas, &ranked, &symbols), concepts, config.tag_cap),
            workflows: routing::workflows(
                survey,
                id,
                (&areas, &ranked),
                written_workflows,
                |id| locate(id).index,
                config.workflow_hint_cap,
            ),
            symbols,
            dirty,
            dirty_unnamed,
            ..DirectoryModel::default()
        };
        artifact::fit_files(&mut model, survey, &self.prose, &self.summaries, &ranked);
        model
    }
}
