//! The page's data: one node for each file and directory. `page/project.mjs` is the other end.

use std::{cmp::Reverse, ops::Not};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::{
    layout::{self, ASPECTS, EXTENT},
    symbols::{self, Symbol, Symbols},
    uses::Uses,
    weights::Weights,
    wording::plain,
};
use crate::{
    graph::FolderId,
    model::{FileId, FileKind, Statement},
    project::Scene,
    references::Code,
    summary,
    text::{self, path},
};

const MAX_NAME_CHARS: usize = 80;

/// All that the page knows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Picture {
    name: String,
    aspects: &'static [f64],
    extent: f64,
    source_scale: u64,
    /// How many files were not searched for uses.
    unsearched: usize,
    /// The root's position in `nodes`.
    root: usize,
    /// The files by [`FileId`], then the folders. What lies inside a subtree of assets is `None`.
    nodes: Vec<Option<Node>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Node {
    name: String,
    kind: Option<FileKind>,
    /// A purpose or a role.
    #[serde(skip_serializing_if = "String::is_empty")]
    about: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    language: Option<&'static str>,
    /// A file's, best first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    symbols: Vec<Symbol>,
    /// How many more it defines.
    #[serde(skip_serializing_if = "is_zero")]
    left_out: usize,
    /// A directory's best symbols: each one's file, and its position there.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    main: Vec<(FileId, usize)>,
    /// The files that it imports, or takes names from in its own package.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    uses: Vec<FileId>,
    /// The files whose names reach it only through those.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    indirect: Vec<FileId>,
    /// A directory's main parts, at any depth, weightiest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    areas: Vec<usize>,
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

impl Picture {
    pub fn new(scene: &Scene) -> Self {
        let snapshot = &*scene.maps.snapshot;
        let Weights { of_nodes: weights, source_scale } = Weights::new(snapshot);
        let mut is_shown = vec![false; snapshot.files.len()];
        for (id, _) in scene.maps.mapped() {
            snapshot.folders[id].files.iter().for_each(|&file| is_shown[file] = true);
        }
        let code = Code::new(snapshot, scene.read);
        let uses = Uses::find(&code, &is_shown);
        let symbols = symbols::all(snapshot, &uses, &is_shown);
        let folders: Vec<_> = (0..snapshot.folders.len())
            .into_par_iter()
            .map(|id| folder(scene, id, &weights, &symbols))
            .collect();
        let files =
            symbols.into_par_iter().enumerate().map(|(id, own)| is_shown[id].then(|| file(scene, id, own)));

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
            source_scale,
            unsearched: uses.unsearched,
            root: snapshot.files.len(),
            nodes: files.chain(folders).collect(),
        }
    }
}

fn file(scene: &Scene, id: FileId, symbols: Symbols) -> Node {
    let snapshot = &*scene.maps.snapshot;
    let file = &snapshot.files[id];
    let linked: FxHashSet<_> = snapshot.graph.edges.links[id].iter().map(|link| link.file).collect();
    let (uses, indirect) = snapshot.graph.dependencies[id].iter().partition(|other| linked.contains(other));
    Node {
        name: text::printable(snapshot.name(id)).into_owned(),
        kind: Some(file.kind),
        about: plain(scene.maps.prose.purpose(id)),
        lines: Some(file.facts.lines),
        language: file.facts.language.map(|language| language.label()),
        symbols: symbols.kept,
        left_out: symbols.left_out,
        uses,
        indirect,
        dirty: scene.maps.summaries.file(file).is_some_and(|text| text.is_stale),
        ..Node::default()
    }
}

fn folder(scene: &Scene, id: FolderId, weights: &[u64], symbols: &[Symbols]) -> Option<Node> {
    let snapshot = &*scene.maps.snapshot;
    let folder = &snapshot.folders[id];
    let node = Node {
        name: text::printable(path::name(&folder.path)).into_owned(),
        kind: Some(folder.kind()),
        about: plain(scene.maps.prose.role(id)),
        ..Node::default()
    };
    if !folder.is_mapped() {
        let is_outermost = snapshot.folders[folder.parent?].is_mapped();
        return is_outermost.then(|| Node { assets: Some(folder.subtree_files.len()), ..node });
    }
    let model = scene.maps.model(id);
    let subfolders = folder.children.iter().map(|child| snapshot.files.len() + child);
    let mut children: Vec<_> = subfolders.chain(folder.files.iter().copied()).collect();
    children.sort_by_key(|&child| Reverse(weights[child]));
    let typical = folder.subtree_files.clone().filter(|&file| snapshot.files[file].kind == folder.kind());
    let main = summary::main_definitions(snapshot, typical, symbols::MAIN).into_iter().filter_map(
        |(file, found)| Some((file, symbols[file].kept.iter().position(|symbol| symbol.key == found.name)?)),
    );
    let areas = summary::areas(snapshot, id).into_iter().filter(|area| !area.is_minor);
    // The page lists the areas itself.
    let arch = model.arch.iter().filter(|line| !matches!(line, Statement::Area { .. }));
    Some(Node {
        main: main.collect(),
        areas: areas.map(|area| snapshot.files.len() + area.folder).collect(),
        stale: scene.stale.binary_search(&folder.path.as_str()).is_ok(),
        arch: arch.map(|line| plain(&line.to_string())).collect(),
        layouts: layout::layouts(&children.iter().map(|&child| weights[child]).collect::<Vec<_>>()),
        children,
        ..node
    })
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}
