//! Finds the definitions that a target names.

use rayon::prelude::*;

use crate::{
    extract::keys::Space,
    model::{File, FileId, Name, Outline, Symbol, SymbolKind},
    snapshot::Snapshot,
    text::path,
};

/// A definition, at the top level or inside a type.
#[derive(Clone)]
pub(super) struct Found {
    pub file: FileId,
    /// The dotted name of the type or namespace that it belongs to.
    pub owner: Option<Name>,
    pub name: Name,
    pub kind: SymbolKind,
    pub signature: String,
    pub line: u32,
    pub exported: bool,
}

impl Found {
    fn new(file: FileId, place: &Place) -> Self {
        let Symbol { kind, line, exported, ref signature, .. } = *place.symbol;
        let owner = (!place.owner.is_empty()).then(|| place.owner.clone());
        Self { file, owner, name: place.name.into(), kind, signature: signature.clone(), line, exported }
    }

    /// `name` or `Type.member`.
    pub fn full_name(&self) -> String {
        dotted(self.owner.as_deref().unwrap_or_default(), &self.name)
    }
}

/// A symbol and where in its file it stands.
pub(super) struct Place<'a> {
    /// Empty at the top level.
    pub owner: Name,
    pub name: &'a str,
    pub symbol: &'a Symbol,
}

/// Every symbol of `outline`, members included, in source order.
pub(super) fn places(outline: &Outline) -> impl Iterator<Item = Place<'_>> {
    let mut pending: Vec<_> = outline.symbols.iter().rev().map(|symbol| (Name::default(), symbol)).collect();
    std::iter::from_fn(move || {
        let (outer, symbol) = pending.pop()?;
        let (receiver, name) = split_last(&symbol.name);
        let inner = || Name::from(dotted(&outer, &symbol.name));
        pending.extend(symbol.members.iter().rev().map(|member| (inner(), member)));
        let owner = if receiver.is_empty() { outer } else { dotted(&outer, receiver).into() };
        Some(Place { owner, name, symbol })
    })
}

/// The definitions called `name`, `Type.name` or `module.name` anywhere in the project.
pub(super) fn named(Snapshot { files, postings, .. }: &Snapshot, target: &str) -> Vec<Found> {
    let target = normalize(target);
    let (qualifier, name) = split_last(&target);
    let candidates =
        postings.files_with([name], &[Space::Definition]).into_par_iter().filter(|_| !name.is_empty());
    candidates.flat_map_iter(|file| matching(files, file, qualifier, name)).collect()
}

/// The definitions called `target` in one file, or the innermost one around that line number.
pub(super) fn in_file(files: &[File], file: FileId, target: &str) -> Vec<Found> {
    if let Ok(line) = target.parse::<u32>() {
        let outline = files[file].facts.outline.unpack();
        let around = places(&outline).filter(|place| place.symbol.covers(line));
        return around.last().iter().map(|place| Found::new(file, place)).collect();
    }
    let target = normalize(target);
    let (qualifier, name) = split_last(&target);
    let mut found = matching(files, file, qualifier, name);
    // A member can be asked for with its type, and a top-level name in no other way.
    if found.iter().any(|found| found.owner.is_none()) {
        found.retain(|found| found.owner.is_none());
    }
    found
}

/// `a.b.c` as `a.b` and `c`.
pub(super) fn split_last(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or(("", name))
}

/// `owner.name`, or `name` where there is no owner.
pub(super) fn dotted(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

fn matching(files: &[File], file: FileId, qualifier: &str, name: &str) -> Vec<Found> {
    let outline = files[file].facts.outline.unpack();
    let is_qualified = |owner: &str| {
        let File { path, facts, .. } = &files[file];
        let module = path.rsplit_once('.').map_or(&**path, |(module, _)| module);
        // Packages are named after their directory, and so are modules called `index` or `mod`.
        [module, path::parent(path)].into_iter().chain(facts.namespaces().map(Name::as_str)).any(|module| {
            let full = format!(".{}.{owner}", module.replace('/', "."));
            full.trim_end_matches('.').ends_with(&format!(".{qualifier}"))
        })
    };
    let is_match = |place: &Place| place.name == name && (qualifier.is_empty() || is_qualified(&place.owner));
    places(&outline).filter(is_match).map(|place| Found::new(file, &place)).collect()
}

/// Each language's way of writing a member, as `Type.member`.
fn normalize(target: &str) -> String {
    let target = target.trim_end_matches("()").replace("::", ".").replace("->", ".");
    // `#` joins a Ruby or Java member to its type, but begins a private name in JavaScript.
    match target.split_once('#') {
        Some((owner, name)) if !owner.is_empty() && !owner.ends_with('.') => dotted(owner, name),
        _ => target,
    }
}
