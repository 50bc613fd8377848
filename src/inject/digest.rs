//! The source folders by name, which is what an agent uses of the pairs below the root.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    graph::FolderId,
    model::FileKind,
    snapshot::Snapshot,
    summary,
    sync::Maps,
    text::{self, path, quote},
};

const HEADING: &str = "## source folders\n";
const ROLE_CHARS: usize = 70;
/// Only the weightiest folders are worth the room.
const MAX_ROLES: usize = 12;
/// Kept for the line that counts the folders left out.
const REST_BYTES: usize = 30;

struct Entry {
    folder: FolderId,
    /// How likely a task is to lie in it: a large file is likelier than a small one, but not in proportion.
    weight: f32,
    /// The path above it, with its final slash.
    parent: String,
    name: String,
    /// Whether it can share a line with its siblings.
    is_plain: bool,
    /// With the dash before it. It may be empty.
    role: String,
}

/// The folders that hold source, shallow first, in at most `room` bytes. Of too many, the weightiest for their length
/// stay. A folder that only leads to others is a part of their paths, and siblings share a line: `src/{auth,cart}/`.
/// `said` is the block so far.
pub(super) fn digest(maps: &Maps, said: &str, room: usize) -> String {
    let snapshot = &*maps.snapshot;
    let mut entries: Vec<_> =
        maps.mapped().skip(1).filter_map(|(folder, _)| Entry::new(snapshot, folder)).collect();
    let all = entries.len();
    entries.sort_by(|a, b| (b.weight / b.name.len() as f32).total_cmp(&(a.weight / a.name.len() as f32)));

    let mut room = room.saturating_sub(HEADING.len() + REST_BYTES);
    let mut take = |bytes: usize| room.checked_sub(bytes).map(|rest| room = rest).is_some();
    let mut parents = FxHashSet::default();
    entries.retain(|entry| {
        let opening = if parents.contains(&entry.parent) { 0 } else { entry.parent.len() + "- {}/\n".len() };
        let is_kept = take(if entry.is_plain { opening + entry.name.len() + 1 } else { entry.line().len() });
        parents.extend((is_kept && entry.is_plain).then(|| entry.parent.clone()));
        is_kept
    });
    entries.sort_by(|a, b| b.weight.total_cmp(&a.weight));
    for entry in entries.iter_mut().take(MAX_ROLES) {
        // A role that was pieced together from names says little that the path does not.
        let is_told =
            maps.summaries.directory(&snapshot.folders[entry.folder].path, &snapshot.files).is_some()
                || summary::has_telling_role(snapshot, entry.folder);
        let role = text::shorten(maps.prose.role(entry.folder), ROLE_CHARS);
        // What the root pair says of a folder need not be said again.
        let is_new = !said.contains(role.trim_end_matches('…'));
        let role = format!(" — {role}");
        if is_told && is_new && take(entry.line().len() + role.len()) {
            entry.role = role;
        }
    }
    if entries.is_empty() {
        return String::new();
    }
    let lines = lines(&mut entries);
    let rest = (entries.len() < all).then(|| format!("- … and {} smaller\n", all - entries.len()));
    [HEADING.to_owned()].into_iter().chain(lines).chain(rest).collect()
}

/// The lines that name `entries`, shallow first.
fn lines(entries: &mut [Entry]) -> Vec<String> {
    let is_alone = |entry: &Entry| !entry.is_plain || !entry.role.is_empty();
    entries.sort_by_cached_key(|it| (path::depth(&it.parent), it.parent.clone(), is_alone(it), it.folder));
    let runs: Vec<_> =
        entries.chunk_by(|a, b| a.parent == b.parent && !is_alone(a) && !is_alone(b)).collect();
    // Lone subfolders of one name share a line too: `src/{auth,cart}/views/`.
    let kinship = |run: &[Entry]| match run {
        [only] if !is_alone(only) && !only.parent.is_empty() => {
            let (above, own) = split_parent(&only.parent);
            Some(((above.to_owned(), only.name.clone()), own.to_owned()))
        }
        _ => None,
    };
    let mut cousins = FxHashMap::<_, Vec<_>>::default();
    runs.iter()
        .filter_map(|run| kinship(run))
        .for_each(|(key, own)| cousins.entry(key).or_default().push(own));
    let lines = runs.iter().filter_map(|&run| match (kinship(run), run) {
        (Some((key, _)), _) => Some(format!("- {}{}/{}/\n", key.0, braced(&cousins.remove(&key)?), key.1)),
        (None, [only]) => Some(only.line()),
        _ => Some(format!(
            "- {}{}/\n",
            run[0].parent,
            braced(&Vec::from_iter(run.iter().map(|it| it.name.clone())))
        )),
    });
    lines.collect()
}

/// Whether `directory` is in a top folder of tooling. One with a quarter of the source is the product.
fn is_tooling(snapshot: &Snapshot, directory: &str) -> bool {
    let lines = |folder: FolderId| snapshot.folders[folder].lines(FileKind::Source);
    let top = directory.split('/').next().unwrap_or_default();
    summary::is_tooling(directory, "") && snapshot.folder(top).is_some_and(|top| lines(top) * 4 < lines(0))
}

/// `a/b/` as `a/` and `b`.
fn split_parent(parent: &str) -> (&str, &str) {
    let own = path::name(parent.trim_end_matches('/'));
    (&parent[..parent.len() - own.len() - 1], own)
}

fn braced(names: &[String]) -> String {
    if let [only] = names { only.clone() } else { format!("{{{}}}", names.join(",")) }
}

impl Entry {
    /// That of `folder`, without a role, unless it has no source worth naming.
    fn new(snapshot: &Snapshot, folder: FolderId) -> Option<Self> {
        let directory = &snapshot.folders[folder].path;
        let sources = snapshot.files_in(folder).filter(|file| file.kind == FileKind::Source);
        let weight: f32 = sources.map(|file| (summary::code_lines(file) as f32).powf(0.75)).sum();
        let shown = text::redact(directory);
        let name = path::name(&shown).to_owned();
        let parent = shown[..shown.len() - name.len()].to_owned();
        let is_plain = quote(&shown) == shown && !shown.contains(['{', '}']);
        // Some tools give each migration a folder.
        let is_migration = name.starts_with(|c: char| c.is_ascii_digit()) && parent.contains("migrat");
        (weight > 0.0 && !is_tooling(snapshot, directory) && !is_migration).then_some(Self {
            folder,
            weight,
            parent,
            name,
            is_plain,
            role: String::new(),
        })
    }

    fn line(&self) -> String {
        format!("- {}{}\n", quote(&format!("{}{}/", self.parent, self.name)), self.role)
    }
}
