//! The page's data: one node for each file and directory. `page/project.mjs` is the other end.

use std::{cmp::Reverse, ops::Not};

use rayon::prelude::*;
use serde::Serialize;

use super::layout::{self, ASPECTS, EXTENT};
use crate::{
    graph::FolderId,
    model::{FileId, FileKind},
    project::Scene,
    snapshot::Snapshot,
    summary::{self},
    text::{self, path},
};

const MAX_SYMBOLS: usize = 12;
const MAX_NAME_CHARS: usize = 80;

/// A tile's area is its lines, but an empty file still shows, and a lock file does not hide the code.
const MIN_WEIGHT: u32 = 12;
const MAX_BACKGROUND_WEIGHT: u32 = 600;

/// All that the page knows.
#[derive(Serialize)]
pub(super) struct Picture<'a> {
    name: String,
    aspects: &'static [f64],
    extent: f64,
    /// The root's position in `nodes`.
    root: usize,
    /// The files by [`FileId`], then the folders. What lies inside a subtree of assets is `None`.
    nodes: Vec<Option<Node<'a>>>,
}

#[derive(Default, Serialize)]
struct Node<'a> {
    name: String,
    kind: Option<FileKind>,
    /// A purpose or a role.
    #[serde(skip_serializing_if = "str::is_empty")]
    about: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    /// Each one's name, kind and file, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symbols: Vec<(String, &'static str, FileId)>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    uses: &'a [FileId],
    /// A file's model text predates its outline.
    #[serde(skip_serializing_if = "Not::not")]
    dirty: bool,
    /// A directory's pair on disk is out of date.
    #[serde(skip_serializing_if = "Not::not")]
    stale: bool,
    /// How many files a subtree of assets holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    assets: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    arch: Vec<String>,
    /// Largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    layouts: Vec<Vec<u16>>,
}

impl<'a> Picture<'a> {
    pub fn new(scene: &Scene<'a>) -> Self {
        let snapshot = &*scene.maps.snapshot;
        let weights = weights(snapshot);
        let mut is_shown = vec![false; snapshot.files.len()];
        for (id, _) in scene.maps.mapped() {
            snapshot.folders[id].files.iter().for_each(|&file| is_shown[file] = true);
        }
        let files = is_shown.par_iter().enumerate().map(|(id, is_shown)| is_shown.then(|| file(scene, id)));
        let folders = (0..snapshot.folders.len()).into_par_iter().map(|id| folder(scene, id, &weights));

        let mut declared =
            snapshot.files_in(0).filter_map(|file| Some(file.facts.manifest.as_ref()?.name.as_str()));
        let folder_name = scene.root.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: text::safe_line(
                declared.find(|name| !name.is_empty()).unwrap_or(&folder_name),
                MAX_NAME_CHARS,
            ),
            aspects: &ASPECTS,
            extent: EXTENT,
            root: snapshot.files.len(),
            nodes: files.chain(folders).collect(),
        }
    }
}

fn file<'a>(scene: &Scene<'a>, id: FileId) -> Node<'a> {
    let snapshot = &*scene.maps.snapshot;
    let file = &snapshot.files[id];
    Node {
        name: text::printable(snapshot.name(id)).into_owned(),
        kind: Some(file.kind),
        about: scene.maps.prose.purpose(id),
        lines: Some(file.facts.lines),
        language: file.facts.language.map(|language| language.label()),
        symbols: symbols(snapshot, [id]),
        uses: &snapshot.graph.dependencies[id],
        dirty: scene.maps.summaries.file(file).is_some_and(|text| text.is_stale),
        ..Node::default()
    }
}

fn folder<'a>(scene: &Scene<'a>, id: FolderId, weights: &[u64]) -> Option<Node<'a>> {
    let snapshot = &*scene.maps.snapshot;
    let folder = &snapshot.folders[id];
    let node = Node {
        name: text::printable(path::name(&folder.path)).into_owned(),
        kind: Some(folder.kind()),
        about: scene.maps.prose.role(id),
        ..Node::default()
    };
    let Some(model) = scene.maps.snapshot.folders[id].is_mapped().then(|| scene.maps.model(id)) else {
        let is_outermost = snapshot.folders[folder.parent?].is_mapped();
        return is_outermost.then(|| Node { assets: Some(folder.subtree_files.len()), ..node });
    };
    let subfolders = folder.children.iter().map(|child| snapshot.files.len() + child);
    let mut children: Vec<_> = subfolders.chain(folder.files.iter().copied()).collect();
    children.sort_by_key(|&child| Reverse(weights[child]));
    let typical = folder.subtree_files.clone().filter(|&file| snapshot.files[file].kind == folder.kind());
    Some(Node {
        symbols: symbols(snapshot, typical),
        stale: scene.stale.binary_search(&folder.path.as_str()).is_ok(),
        arch: model.arch.iter().map(ToString::to_string).collect(),
        layouts: layout::layouts(&children.iter().map(|&child| weights[child]).collect::<Vec<_>>()),
        children,
        ..node
    })
}

fn symbols(
    snapshot: &Snapshot,
    files: impl IntoIterator<Item = FileId>,
) -> Vec<(String, &'static str, FileId)> {
    let best = summary::main_definitions(snapshot, files, MAX_SYMBOLS).into_iter();
    best.map(|(file, symbol)| (text::safe_line(&symbol.name, MAX_NAME_CHARS), symbol.kind.label(), file))
        .collect()
}

/// Every node's area.
fn weights(snapshot: &Snapshot) -> Vec<u64> {
    let of_files = snapshot.files.iter().map(|file| {
        let is_background = matches!(file.kind, FileKind::Config | FileKind::Generated | FileKind::Vendored)
            || file.facts.language.is_none() && file.kind != FileKind::Docs;
        u64::from(
            file.facts.lines.clamp(MIN_WEIGHT, if is_background { MAX_BACKGROUND_WEIGHT } else { u32::MAX }),
        )
    });
    let first_folder = snapshot.files.len();
    let mut weights: Vec<_> = of_files.chain(snapshot.folders.iter().map(|_| 0)).collect();
    for (id, folder) in snapshot.folders.iter().enumerate().rev() {
        let children = folder.children.iter().map(|child| first_folder + child);
        let sum: u64 = children.chain(folder.files.iter().copied()).map(|child| weights[child]).sum();
        weights[first_folder + id] =
            if folder.is_mapped() { sum } else { sum.min(MAX_BACKGROUND_WEIGHT.into()) };
    }
    weights
}
