//! The source folders in a line each, which is what an agent uses of the pairs below the root.

use crate::{
    graph::{Folder, FolderId},
    model::FileKind,
    summary,
    sync::Maps,
    text::{self, path, quote},
};

const HEADING: &str = "## source folders\n";
const ROLE_CHARS: usize = 70;
/// Kept for the line that counts the folders left out.
const REST_BYTES: usize = 30;

struct Entry {
    folder: FolderId,
    /// How likely a task is to lie in it: a large file is likelier than a small one, but not in proportion.
    weight: f32,
    line: String,
}

/// The folders that hold source, shallow first, in at most `room` bytes. Of too many, the weightiest for their length
/// stay. A folder that only leads to others is a part of their paths.
pub(super) fn digest(maps: &Maps, room: usize) -> String {
    let snapshot = &*maps.snapshot;
    let all_lines = snapshot.folders[0].lines(FileKind::Source);
    let is_tooling = |directory: &str| {
        let top = snapshot.folders[0]
            .children
            .iter()
            .find(|&&top| path::strip(directory, &snapshot.folders[top].path).is_some());
        summary::is_tooling(directory, "")
            && top.is_some_and(|&top| snapshot.folders[top].lines(FileKind::Source) * 4 < all_lines)
    };
    let entry = |(folder, Folder { path, .. }): (FolderId, &Folder)| {
        let sources = snapshot.files_in(folder).filter(|file| file.kind == FileKind::Source);
        let weight: f32 = sources.map(|file| (summary::code_lines(file) as f32).powf(0.75)).sum();
        let line = format!("- {}", quote(&text::redact(&format!("{path}/"))));
        (weight > 0.0 && !is_tooling(path)).then_some(Entry { folder, weight, line })
    };
    let mut entries: Vec<_> = maps.mapped().skip(1).filter_map(entry).collect();
    let all = entries.len();
    entries.sort_by(|a, b| (b.weight / b.line.len() as f32).total_cmp(&(a.weight / a.line.len() as f32)));

    let mut room = room.saturating_sub(HEADING.len() + REST_BYTES);
    let mut take = |bytes: usize| room.checked_sub(bytes).map(|rest| room = rest).is_some();
    entries.retain(|entry| take(entry.line.len() + 1));
    entries.sort_by_key(|entry| (path::depth(&snapshot.folders[entry.folder].path), entry.folder));
    for Entry { folder, line, .. } in &mut entries {
        // A role that was pieced together from names says little that the path does not.
        let is_told = maps.summaries.directory(&snapshot.folders[*folder].path, &snapshot.files).is_some()
            || summary::stated_role(snapshot, *folder).is_some();
        let role = format!(" — {}", text::shorten(maps.prose.role(*folder), ROLE_CHARS));
        line.extend((is_told && take(role.len())).then_some(role));
    }
    if entries.is_empty() {
        return String::new();
    }
    let rest = (entries.len() < all).then(|| format!("- … and {} smaller", all - entries.len()));
    entries
        .into_iter()
        .map(|entry| entry.line)
        .chain(rest)
        .fold(HEADING.to_owned(), |digest, line| digest + &line + "\n")
}
