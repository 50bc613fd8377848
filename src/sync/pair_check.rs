//! Reads one directory's pair from disk, and holds it against what it should say.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Maps, OnDisk,
    discrepancy::{Diagnosis, Discrepancy, DiscrepancyKind, Shift, shown},
};
use crate::{
    artifact::{self, MAX_ARTIFACT_BYTES, Parsed, Side},
    disk,
    model::{Detail, DirectoryModel, FileEntry, Item, ItemKind, SymbolKind},
    text::{self, path},
};

/// What is wrong with the pair of `model`, whose `stale` sides differ from what would be written.
pub(super) fn pair_faults(
    root: &Path,
    maps: &Maps,
    on_disk: &OnDisk,
    model: &DirectoryModel,
    stale: &[Side],
) -> Diagnosis {
    let mut check = PairCheck { root, maps, on_disk, model, found: Diagnosis::default() };
    check.pair(stale);
    check.found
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
        let child_names =
            |model: &DirectoryModel| Vec::from_iter(model.children.iter().map(|it| it.name.clone()));
        if side == Side::Map {
            self.files(old);
        } else if child_names(old) != child_names(self.model) {
            self.found.structural(&self.model.dir, Shift::Shape);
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
pub(super) fn links(model: &DirectoryModel, side: Side) -> impl Iterator<Item = &str> {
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
