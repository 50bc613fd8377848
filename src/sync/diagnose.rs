//! Says in words how the pairs on disk differ from what a [`Plan`] would put there.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;
use ts_rs::TS;

use super::{Maps, OnDisk, Plan, plan::Write};
use crate::{
    artifact::{self, MAX_ARTIFACT_BYTES, Parsed, Side},
    disk,
    model::{Detail, DirectoryModel, FileEntry, Item, ItemKind, SymbolKind},
    text::{self, path},
};

/// What sort of fault a [`Discrepancy`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum DiscrepancyKind {
    /// A pair's file is not there, or a file is not in its map.
    Missing,
    /// A pair, or a line in a map, describes what is gone.
    Orphaned,
    /// A file's exports differ from those in its map.
    StaleSignature,
    /// Model text predates the file's outline.
    Dirty,
    /// A map is out of date.
    StaleMap,
    /// An index is out of date.
    StaleIndex,
    /// A link or a likely file leads nowhere.
    BrokenLink,
    /// Exports or the shape of a directory changed, or a pair is damaged or at odds with itself.
    Structural,
}

/// One way in which the maps are not true.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
pub struct Discrepancy {
    /// The file or directory concerned, from the root.
    pub path: String,
    /// What sort of fault it is.
    pub kind: DiscrepancyKind,
    /// What is wrong.
    pub message: String,
}

/// Why a change is structural, weakest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shift {
    /// It reaches pairs other than its own and its ancestors' indexes.
    Routing,
    /// A file's exports changed.
    Exports,
    /// Files or directories came or went.
    Shape,
}

impl Shift {
    /// The reason as people read it.
    pub fn reason(self) -> &'static str {
        match self {
            Self::Routing => "routing impact",
            Self::Exports => "export change",
            Self::Shape => "directory-shape change",
        }
    }
}

/// What is wrong with the pairs on disk.
#[derive(Default)]
pub struct Diagnosis {
    /// Sorted by path.
    pub discrepancies: Vec<Discrepancy>,
    /// The strongest structural change among them.
    pub shift: Option<Shift>,
}

/// Explains `plan`. Only the pairs that it would write are read.
pub fn diagnose(root: &Path, maps: &Maps, on_disk: &OnDisk, plan: &Plan) -> Diagnosis {
    let examine = |writes: &[Write]| {
        let mut check =
            PairCheck { root, maps, on_disk, model: writes[0].model, found: Diagnosis::default() };
        check.pair(&writes.iter().map(|write| write.side).collect::<Vec<_>>());
        check.found
    };
    let mut diagnosis = Diagnosis::default();
    for found in plan.writes.par_chunk_by(|a, b| a.model.dir == b.model.dir).map(examine).collect::<Vec<_>>()
    {
        diagnosis.discrepancies.extend(found.discrepancies);
        diagnosis.shift = diagnosis.shift.max(found.shift);
    }
    for write in plan.withheld.iter().filter(|write| write.side == Side::Map) {
        diagnosis.discrepancies.extend(own_file_faults(root, maps, write.model));
    }
    for file in &plan.removals {
        diagnosis.add(DiscrepancyKind::Orphaned, file, "no pair belongs here any more");
        diagnosis.shift = Some(Shift::Shape);
    }
    let stale: FxHashSet<_> = plan.writes.iter().map(Write::file).collect();
    let dirty = maps.mapped().filter(|&(id, _)| maps.pages[id].dirty > 0).map(|(id, _)| maps.model(id));
    let is_any_missing = stale.iter().any(|file| !on_disk.has(file));
    for model in if is_any_missing { maps.all_models() } else { dirty.collect() } {
        // A file that is itself up to date still has a broken link when the other end is missing.
        for side in
            Side::BOTH.into_iter().filter(|side| !stale.is_empty() && !stale.contains(side.of(&model.pair)))
        {
            for link in links(model, side).filter(|link| !on_disk.has(link) && stale.contains(link)) {
                diagnosis.broken_link(side.of(&model.pair), link);
            }
        }
        for name in &model.dirty {
            diagnosis.add(
                DiscrepancyKind::Dirty,
                &path::join(&model.dir, name),
                "its summary predates its outline",
            );
        }
    }
    diagnosis.discrepancies.sort_unstable();
    diagnosis.discrepancies.dedup();
    diagnosis
}

/// How the files that the map of `model` lists on disk differ from those in its directory. Other directories have no
/// part in that.
pub(super) fn own_file_faults(root: &Path, maps: &Maps, model: &DirectoryModel) -> Vec<Discrepancy> {
    let Ok(Some(bytes)) = disk::read(root, &model.pair.map, MAX_ARTIFACT_BYTES) else { return Vec::new() };
    let old = artifact::parse(&text::decode(&bytes), Side::Map).model;
    let mut check = PairCheck { root, maps, on_disk: &OnDisk::default(), model, found: Diagnosis::default() };
    check.files(&old);
    // Which names are a file's top ones does depend on who uses them.
    let is_ranked = matches!(old.detail, Detail::TopFiles { .. });
    let mut faults = check.found.discrepancies;
    faults.retain(|fault| match fault.kind {
        DiscrepancyKind::StaleSignature => !is_ranked,
        kind => kind != DiscrepancyKind::Structural,
    });
    faults
}

impl Diagnosis {
    fn add(&mut self, kind: DiscrepancyKind, path: &str, message: &str) {
        self.discrepancies.push(Discrepancy {
            path: path::display(path).to_owned(),
            kind,
            message: message.to_owned(),
        });
    }

    fn structural(&mut self, path: &str, shift: Shift) {
        self.add(DiscrepancyKind::Structural, path, shift.reason());
        self.shift = self.shift.max(Some(shift));
    }

    fn broken_link(&mut self, file: &str, link: &str) {
        self.add(DiscrepancyKind::BrokenLink, file, &format!("{} does not exist", shown(link)));
    }
}

/// The check of one directory's pair.
struct PairCheck<'a> {
    root: &'a Path,
    maps: &'a Maps,
    on_disk: &'a OnDisk,
    /// What the pair should say.
    model: &'a DirectoryModel,
    found: Diagnosis,
}

impl PairCheck<'_> {
    fn pair(&mut self, stale: &[Side]) {
        let read = |side: Side| {
            let file = side.of(&self.model.pair);
            let bytes = self
                .on_disk
                .has(file)
                .then(|| disk::read_regular(&self.root.join(file), MAX_ARTIFACT_BYTES))?;
            Some(artifact::parse(&text::decode(&bytes.unwrap_or_default()), side))
        };
        let [index, map] = Side::BOTH.map(read);
        for (side, parsed) in
            Side::BOTH.into_iter().zip([&index, &map]).filter(|(side, _)| stale.contains(side))
        {
            match parsed {
                Some(parsed) => self.side(side, parsed),
                None => self.found.add(DiscrepancyKind::Missing, side.of(&self.model.pair), "not found"),
            }
        }
        match (index, map) {
            (None, None) => self.found.shift = Some(Shift::Shape),
            (Some(Parsed { model: index, damage: None }), Some(Parsed { model: map, damage: None })) => {
                let topics =
                    [("role", index.role != map.role), ("workflows", index.workflows != map.workflows)];
                for (topic, _) in topics.into_iter().filter(|&(_, differs)| differs) {
                    self.found.add(
                        DiscrepancyKind::Structural,
                        &self.model.dir,
                        &format!("map and index disagree on {topic}"),
                    );
                }
            }
            _ => {}
        }
    }

    fn side(&mut self, side: Side, parsed: &Parsed) {
        let (file, old) = (side.of(&self.model.pair), &parsed.model);
        let stale = if side == Side::Index { DiscrepancyKind::StaleIndex } else { DiscrepancyKind::StaleMap };
        if let Some(damage) = parsed.damage {
            self.found.add(DiscrepancyKind::Structural, file, damage);
            return self.found.add(stale, file, "damaged");
        }
        self.found.add(stale, file, &format!("{} out of date", stale_parts(old, self.model, side)));
        if old.dir != self.model.dir {
            let [found, wanted] = [&old.dir, &self.model.dir].map(|dir| shown(path::display(dir)));
            self.found.add(
                DiscrepancyKind::Structural,
                file,
                &format!("says `dir: {found}` but belongs to {wanted}"),
            );
        }
        if !old.dirty.is_empty() && self.model.dirty.is_empty() {
            self.found.add(DiscrepancyKind::Dirty, file, "its dirty section is not empty");
        }
        let snapshot = &*self.maps.snapshot;
        let likely: Vec<_> =
            old.likely.iter().map(|entry| path::join(&self.model.dir, &entry.name)).collect();
        for link in links(old, side).chain(likely.iter().map(String::as_str)) {
            if !self.on_disk.has(link) && snapshot.find(link).is_none() {
                self.found.broken_link(file, link);
            }
        }
        match side {
            Side::Map => self.files(old),
            Side::Index
                if old.children.iter().map(|child| &child.name).ne(self
                    .model
                    .children
                    .iter()
                    .map(|child| &child.name)) =>
            {
                self.found.structural(&self.model.dir, Shift::Shape);
            }
            Side::Index => {}
        }
    }

    fn files(&mut self, old: &DirectoryModel) {
        let (new, snapshot) = (self.model, &*self.maps.snapshot);
        let path_of = |entry: &FileEntry| path::join(&new.dir, &entry.name);
        let listed: FxHashMap<_, _> = old.files.iter().map(|entry| (&entry.name, entry)).collect();
        for gone in old.files.iter().map(path_of).filter(|file| snapshot.find(file).is_none()) {
            self.found.add(DiscrepancyKind::Orphaned, &gone, "in the map, but gone or ignored");
        }
        let kept = old.files.iter().filter(|entry| snapshot.find(&path_of(entry)).is_some()).count();
        if kept < old.files.len()
            || old.detail.omitted() + old.files.len() != new.detail.omitted() + new.files.len()
        {
            self.found.structural(&new.dir, Shift::Shape);
        }
        for entry in &new.files {
            match listed.get(&entry.name) {
                None if old.detail.omitted() == 0 => {
                    self.found.add(DiscrepancyKind::Missing, &path_of(entry), "not in the map")
                }
                Some(before) if exports_differ((before, old.detail), (entry, new.detail)) => {
                    self.found.add(
                        DiscrepancyKind::StaleSignature,
                        &path_of(entry),
                        "its exports differ from the map's",
                    );
                    self.found.structural(&path_of(entry), Shift::Exports);
                }
                _ => {}
            }
        }
    }
}

/// Compares what both levels of detail show. Calls and raises belong to bodies, not to exports.
fn exports_differ((old, old_detail): (&FileEntry, Detail), (new, new_detail): (&FileEntry, Detail)) -> bool {
    let is_top = |detail| matches!(detail, Detail::TopFiles { .. });
    let declared = |entry: &FileEntry| {
        let items =
            entry.exports.iter().filter(|item| !matches!(item.kind, ItemKind::Call | ItemKind::Raise));
        if old_detail == new_detail {
            return items.cloned().collect();
        }
        // On disk, nothing but its look parts a name from its signature.
        let name = |item: &Item| {
            let is_route = item.kind == ItemKind::Symbol(SymbolKind::Route);
            let end =
                if is_route { item.text.find(" →") } else { item.text.find(['(', '<', '[', ' ', ':']) };
            let end = end.unwrap_or(item.text.len());
            Item { kind: item.kind, text: item.text[..end].to_owned() }
        };
        items
            .filter(|item| item.kind != ItemKind::Symbol(SymbolKind::Method))
            .map(name)
            .collect::<FxHashSet<_>>()
    };
    is_top(old_detail) == is_top(new_detail) && declared(old) != declared(new)
}

/// The pairs' files that one side of a pair links to.
fn links(model: &DirectoryModel, side: Side) -> impl Iterator<Item = &str> {
    let pairs = model
        .children
        .iter()
        .filter_map(|child| child.pair.as_ref())
        .chain(&model.parent)
        .chain([&model.pair]);
    let pairs = pairs.filter(move |_| side == Side::Index).flat_map(|pair| [&pair.index, &pair.map]);
    pairs.chain([&model.pair.index]).map(String::as_str).filter(|link| !link.is_empty())
}

fn stale_parts(old: &DirectoryModel, new: &DirectoryModel, side: Side) -> String {
    let is_index = side == Side::Index;
    let arch = |model: &DirectoryModel| model.arch.iter().map(ToString::to_string).collect::<Vec<_>>();
    let parts = [
        ("role", old.role != new.role),
        ("parent", is_index && old.parent != new.parent),
        ("children", is_index && old.children != new.children),
        ("likely files", is_index && old.likely != new.likely),
        ("files", !is_index && (old.files != new.files || old.detail != new.detail)),
        ("links", old.pair.index != new.pair.index || is_index && old.pair != new.pair),
        ("arch", !is_index && arch(old) != arch(new)),
        ("tags", !is_index && old.tags != new.tags),
        ("symbols", !is_index && old.symbols != new.symbols),
        ("workflows", old.workflows != new.workflows),
        ("dirty list", old.dirty != new.dirty),
    ];
    let stale: Vec<_> = parts.into_iter().filter(|&(_, differs)| differs).map(|(part, _)| part).collect();
    if stale.is_empty() { "text".to_owned() } else { stale.join(", ") }
}

/// A path that was read from an artifact, made fit for a message.
fn shown(path: &str) -> String {
    text::quote(&text::shorten(path, 200)).into_owned()
}
