//! Pairs as the block shows them. They are rendered from the models, so a doctored file on disk has no part in it.

use serde::{Deserialize, Serialize};

use super::{Upkeep, brief, entries::Entry};
use crate::{
    artifact::{self, Framing, Side},
    config::Expansion,
    graph::FolderId,
    model::{Child, DirectoryModel},
    sync::Maps,
    text,
};

const MAX_CHILDREN: usize = 100;

/// What a block says of one file of a pair. It is saved with the block, for later notes to be measured against.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Its path from the root.
    pub file: String,
    /// Its lines. There are none if it is gone.
    pub entries: Vec<Entry>,
}

/// How a block shows pairs.
#[derive(Clone, Copy)]
pub struct Style {
    /// With a digest, the root pair is cut to size.
    pub expansion: Expansion,
    /// It picks the protocol.
    pub upkeep: Upkeep,
}

impl Page {
    /// One side of the pair of `folder`, if it has one, and its text. Of too many children, those that the
    /// `earlier` page shows come first, then source.
    pub(super) fn new(
        maps: &Maps,
        folder: FolderId,
        side: Side,
        style: Style,
        earlier: Option<&Self>,
    ) -> Option<(Self, String)> {
        let mut model = maps.snapshot.folders[folder].is_mapped().then(|| maps.model(folder))?.clone();
        let children = model.children.len();
        let is_new = |child: &Child| earlier.is_some_and(|page| !page.shows(child));
        let kind =
            |position: usize| maps.snapshot.folders[maps.snapshot.folders[folder].children[position]].kind();
        let mut ranked: Vec<_> = std::mem::take(&mut model.children).into_iter().enumerate().collect();
        ranked.sort_by_cached_key(|(position, child)| (is_new(child), kind(*position)));
        let positions: Vec<_>;
        (positions, model.children) = ranked.into_iter().take(MAX_CHILDREN).unzip();
        redact_paths(&mut model);
        if style.expansion == Expansion::Digest {
            brief::abridge(&mut model, side);
        }
        // Abridging drops children from the end, so the rest still match their positions.
        let mut shown: Vec<_> = positions.into_iter().zip(model.children).collect();
        shown.sort_unstable_by_key(|&(position, _)| position);
        model.children = shown.into_iter().map(|(_, child)| child).collect();

        let framing = Framing {
            // The root index has just said it.
            protocol: (side == Side::Index).then(|| style.upkeep.protocol()),
            children_left_out: children - model.children.len(),
        };
        let entries = Entry::all_of(&model, side, framing.children_left_out);
        let page = Self { file: side.of(&model.pair).to_owned(), entries };
        Some((page, artifact::render_framed(&model, side, framing)))
    }

    /// This page as `maps` have it.
    pub fn renewed(&self, maps: &Maps, style: Style) -> Self {
        let renewed = maps.snapshot.folder(artifact::directory_of(&self.file)).and_then(|folder| {
            let pair = &maps.placement.locate(&maps.snapshot, folder);
            let side = Side::BOTH.into_iter().find(|side| side.of(pair) == self.file)?;
            Self::new(maps, folder, side, style, Some(self))
        });
        renewed.map_or_else(|| self.removed(), |(page, _)| page)
    }

    /// This page once its file is gone.
    pub fn removed(&self) -> Self {
        Self { file: self.file.clone(), entries: Vec::new() }
    }

    fn shows(&self, child: &Child) -> bool {
        let subject = Entry::subject_of(child);
        self.entries.iter().any(|entry| entry.subject == subject)
    }
}

/// A pair names files as they are on disk, but a block goes to a provider.
fn redact_paths(model: &mut DirectoryModel) {
    let paths = (model.children.iter_mut().map(|child| &mut child.name))
        .chain(model.likely.iter_mut().chain(&mut model.files).map(|file| &mut file.name))
        .chain(model.symbols.iter_mut().map(|symbol| &mut symbol.file))
        .chain(model.workflows.iter_mut().flat_map(|workflow| &mut workflow.route))
        .chain(&mut model.dirty);
    paths.for_each(|path| *path = text::redact(path).into_owned());
}
