//! Pairs as the block shows them. A file on disk may be doctored, so it is parsed, defused, cut to size and
//! rendered anew. One that we wrote comes out as it went in.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Upkeep, brief};
use crate::{
    artifact::{self, MAX_ARTIFACT_BYTES, PROTOCOL, Side, TRUST_BOUNDARY},
    config::Expansion,
    disk,
    model::{Child, Detail, DirectoryModel, FileEntry, FileKind, MIRROR, Pair, RankedSymbol, Workflow},
    sync::Atlas,
    text::{self, path, quote, safe_line},
};

const MAX_CHILDREN: usize = 100;
const MAX_FIELD_CHARS: usize = 1000;
/// Each is well above what we write.
const CHILDREN_BYTES: usize = 40_000;
const FILES_BYTES: usize = 20_000;
const LIST_BYTES: usize = 4000;

/// One file of a pair, fit to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    /// Its path from the root.
    pub file: String,
    /// Its text.
    pub text: String,
}

/// A directory's two pages, and where its links lead.
pub(super) struct Shown {
    pub pages: [Page; 2],
    /// Each subdirectory with its pair, the ones past the hundredth too.
    pub children: Vec<(String, Pair)>,
}

/// How a block shows pairs.
#[derive(Clone, Copy)]
pub struct Style {
    /// With a digest, the root pair is cut to size.
    pub expansion: Expansion,
    /// It picks the protocol.
    pub upkeep: Upkeep,
}

/// The pairs on disk.
#[derive(Clone, Copy)]
pub struct Shelf<'a> {
    /// The project's root.
    pub root: &'a Path,
    /// What they should say, which tells source from tests and docs.
    pub atlas: &'a Atlas,
}

impl Page {
    /// Its text as the file under `root` has it now. Of too many children, those that it already shows are kept.
    pub(super) fn reread(&self, root: &Path, style: Style) -> Option<String> {
        let folder = path::parent(&self.file);
        let directory = artifact::directory_of(&self.file);
        let pair = artifact::pair_in(folder);
        let side = Side::BOTH.into_iter().find(|side| side.of(&pair) == self.file)?;
        let is_new =
            |child: &Child| !self.text.contains(&format!("\n- {}", quote(&format!("{}/", child.name))));
        Some(show(parse(root, directory, &pair, side)?, side, style, is_new).text)
    }
}

impl Shelf<'_> {
    /// The root pair under `root`, if both its files can be read. Nothing is walked.
    pub fn root_pair(root: &Path) -> Option<Pair> {
        artifact::root_pairs()
            .into_iter()
            .find(|pair| Side::BOTH.iter().all(|side| source(root, "", side.of(pair)).is_some()))
    }

    pub(super) fn pair(self, directory: &str, pair: &Pair, style: Style) -> Option<Shown> {
        let (index, map) =
            (parse(self.root, directory, pair, Side::Index)?, parse(self.root, directory, pair, Side::Map)?);
        let link = |child: &Child| Some((path::join(directory, &child.name), child.pair.clone()?));
        let children = index.children.iter().filter_map(link).collect();
        let rank = |child: &Child| self.kind(&path::join(directory, &child.name));
        Some(Shown {
            pages: [show(index, Side::Index, style, rank), show(map, Side::Map, style, rank)],
            children,
        })
    }

    /// What `directory` mostly holds. One that is no longer in the project comes last.
    pub(super) fn kind(self, directory: &str) -> FileKind {
        // Folders are in the order of their files' paths, which is that of their own with a final slash.
        let key = |path: &'_ str| if path.is_empty() { String::new() } else { [path, "/"].concat() };
        let wanted = key(directory);
        let folders = &self.atlas.snapshot.folders;
        let found = folders.binary_search_by(|folder| key(&folder.path).cmp(&wanted));
        found.map_or(FileKind::Asset, |id| folders[id].kind())
    }
}

fn source(root: &Path, directory: &str, file: &str) -> Option<String> {
    let bytes = disk::read(root, file, MAX_ARTIFACT_BYTES).ok()??;
    let text = text::decode(&bytes);
    (artifact::declared_directory(&text)? == directory).then(|| text.into_owned())
}

/// One side, with no link left but those to the places where the pairs of its relatives may be.
fn parse(root: &Path, directory: &str, pair: &Pair, side: Side) -> Option<DirectoryModel> {
    let mut model = artifact::parse(&source(root, directory, side.of(pair))?, side).model;
    model.pair = pair.clone();
    model.parent.take_if(|parent| !is_pair_of(parent, path::parent(directory)));
    model.children.retain(|child| {
        !["", ".", ".."].contains(&child.name.as_str()) && !child.name.contains(std::path::is_separator)
    });
    model.children.dedup_by(|later, earlier| later.name == earlier.name);
    for child in &mut model.children {
        child.pair.take_if(|pair| !is_pair_of(pair, &path::join(directory, &child.name)));
    }
    Some(model)
}

/// Of too many children, those that `rank` puts first are shown.
fn show<R: Ord>(mut model: DirectoryModel, side: Side, style: Style, rank: impl Fn(&Child) -> R) -> Page {
    let children = model.children.len();
    let positions: FxHashMap<_, _> = model.children.iter().map(|child| child.name.clone()).zip(0..).collect();
    model.children.sort_by_cached_key(rank);
    model.children.truncate(MAX_CHILDREN);
    let mut model = defuse(model);
    if style.expansion == Expansion::Digest {
        brief::abridge(&mut model, side);
    }
    model.children.sort_by_key(|child| positions.get(&child.name));
    let mut text = artifact::render(&model, side);
    if side == Side::Index && children > model.children.len() {
        let rest = format!("\n- … and {} more\n## files\n", children - model.children.len());
        text = text.replacen("\n## files\n", &rest, 1);
    }
    if side == Side::Map && model.dir.is_empty() {
        // The root index has just said it.
        text = text.replacen(&format!("## Project Map Protocol\n{PROTOCOL}\n{TRUST_BOUNDARY}\n"), "", 1);
    }
    if side == Side::Index && model.dir.is_empty() {
        text = text.replacen(PROTOCOL, style.upkeep.protocol(), 1);
    }
    Page { file: side.of(&model.pair).to_owned(), text }
}

fn is_pair_of(pair: &Pair, directory: &str) -> bool {
    [directory, &path::join(MIRROR, directory)].iter().any(|folder| artifact::pair_in(folder) == *pair)
}

/// What is left of a section's share of a page, in bytes.
struct Room(usize);

impl Room {
    /// `text` defused, if it fits.
    fn prose(&mut self, text: &str) -> Option<String> {
        let line = safe_line(text, MAX_FIELD_CHARS);
        self.take(line.len()).map(|()| line)
    }

    /// `path` as it is, since rendering quotes it, if it fits.
    fn path(&mut self, path: &str) -> Option<String> {
        self.take(quote(path).len()).map(|()| text::redact(path).into_owned())
    }

    /// As many of `items` as fit.
    fn list<T, U>(&mut self, items: &[T], fit: impl Fn(&mut Self, &T) -> Option<U>) -> Vec<U> {
        items.iter().map_while(|item| fit(self, item)).collect()
    }

    fn take(&mut self, bytes: usize) -> Option<()> {
        const SEPARATOR_BYTES: usize = 2;
        self.0 = self.0.checked_sub(bytes + SEPARATOR_BYTES)?;
        Some(())
    }
}

fn defuse(model: DirectoryModel) -> DirectoryModel {
    let prose = |room: &mut Room, text: &String| room.prose(text);
    let path = |room: &mut Room, path: &String| room.path(path);
    let entry = |room: &mut Room, entry: &FileEntry| {
        Some(FileEntry {
            name: room.path(&entry.name)?,
            purpose: room.prose(&entry.purpose)?,
            exports: room.list(&entry.exports, prose),
            deps: room.list(&entry.deps, prose),
        })
    };
    let child = |room: &mut Room, child: &Child| {
        room.take(child.pair.as_ref().map_or(0, |pair| 2 * quote(&pair.index).len()))?;
        Some(Child {
            name: room.path(&child.name)?,
            role: room.prose(&child.role)?,
            pair: child.pair.clone(),
        })
    };
    let files = Room(FILES_BYTES).list(&model.files, entry);
    let detail = match (model.files.len() - files.len(), model.detail) {
        (0, detail) => detail,
        (cut, Detail::TopFiles { omitted }) => Detail::TopFiles { omitted: omitted.saturating_add(cut) },
        (omitted, _) => Detail::TopFiles { omitted },
    };
    DirectoryModel {
        role: safe_line(&model.role, MAX_FIELD_CHARS),
        children: Room(CHILDREN_BYTES).list(&model.children, child),
        likely: Room(LIST_BYTES).list(&model.likely, entry),
        files,
        detail,
        arch: Room(LIST_BYTES).list(&model.arch, prose),
        tags: Room(LIST_BYTES).list(&model.tags, prose),
        symbols: Room(LIST_BYTES).list(&model.symbols, |room, symbol| {
            Some(RankedSymbol { name: room.prose(&symbol.name)?, file: room.path(&symbol.file)? })
        }),
        workflows: Room(LIST_BYTES).list(&model.workflows, |room, workflow| {
            Some(Workflow { task: room.prose(&workflow.task)?, route: room.list(&workflow.route, path) })
        }),
        dirty: Room(LIST_BYTES).list(&model.dirty, path),
        ..model
    }
}
