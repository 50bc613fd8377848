//! What a change to a file, a directory or a symbol can affect: dependents, callers and the nearest tests.
//!
//! Calls are matched by following imports and aliases, not types. Those that only share the name are marked.

mod callers;
mod definitions;
mod reach;
mod subject;
mod text;
mod unread;

use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

pub use self::unread::unread_note;
use self::{definitions::Found, subject::Subject};
use crate::{
    error::{Error, Result},
    graph::{Graph, Names},
    model::{File, FileId, FileKind, Language, SymbolKind},
    snapshot::Snapshot,
    text::{count, path, quote, safe_line},
};

const MAX_TARGET_BYTES: usize = 4096;
const MAX_SHOWN_TARGET_CHARS: usize = 200;
const MAX_SUGGESTIONS: usize = 5;

/// Who depends on a file, a directory or a symbol. Every list is whole, and ranked.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImpactResult {
    /// The path or the symbol that was looked up.
    pub target: String,
    /// What the target turned out to be.
    pub kind: ImpactKind,
    /// Where a symbol is defined, each definition followed by its aliases. Empty for a path.
    pub definitions: Vec<ImpactDefinition>,
    /// The files that use the target, then those that use them, up to the depth asked for.
    pub dependents: Vec<Dependent>,
    /// The tests to run, nearest first.
    pub tests: Vec<String>,
    /// The functions that call a symbol, certain ones first. Empty for a path.
    pub callers: Vec<Caller>,
    /// What the analysis could not see.
    pub notes: Vec<String>,
}

/// What a target names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum ImpactKind {
    /// One file.
    File,
    /// Every file under a directory.
    Directory,
    /// Every definition with that name.
    Symbol,
}

/// One definition of the target symbol.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ImpactDefinition {
    /// `name`, or `Type.member`.
    pub name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// What follows the name.
    pub signature: String,
    /// The defining file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// The position in `definitions` of the one that this merely renames.
    pub alias_of: Option<usize>,
}

/// A file that depends on the target.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Dependent {
    /// From the root.
    pub path: String,
    /// 1 if it uses the target itself, 2 if it imports such a file, and so on.
    pub depth: u32,
}

/// A function that calls the target.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Caller {
    /// `name`, `Type.member`, or `(top level)`.
    pub name: String,
    /// The calling file.
    pub path: String,
    /// The line of its first such call, from 1.
    pub line: u32,
    /// Whether the call only has the target's name, and may reach something else.
    pub by_name_only: bool,
    /// The position in `definitions` of what it calls, unless it matches by name only.
    pub definition: Option<usize>,
}

/// The impact of `target`: a path from the root or the end of one, `name`, `Type.member`, `module.name`,
/// `path:name` or `path:line`. Dependents are followed for `depth` steps.
pub fn analyze(snapshot: &Snapshot, target: &str, depth: u32) -> Result<ImpactResult> {
    let Snapshot { files, graph, .. } = snapshot;
    if target.trim().is_empty() || target.len() > MAX_TARGET_BYTES {
        return Err(Error::Usage("target must be a file, a directory or a symbol".into()));
    }
    if depth == 0 {
        return Err(Error::Usage("depth must be 1 or more".into()));
    }
    let as_path = path::resolve("", target).unwrap_or_else(|| target.to_owned());
    if let Some(file) = find_file(files, &as_path) {
        return Ok(of_files(files, graph, ImpactKind::File, &as_path, file..file + 1, depth));
    }
    if let Some((file, name)) = split_target(target) {
        let file = file_ending_in(files, file)?;
        let found = definitions::in_file(files, file, name.trim());
        let (path, name) = (&files[file].path, safe_line(name, MAX_SHOWN_TARGET_CHARS));
        if found.is_empty() {
            return Err(Error::NotFound(format!(
                "{} does not define {name}; its outline lists what it does",
                quote(path)
            )));
        }
        return Ok(of_symbol(snapshot, &format!("{path}:{name}"), found, depth));
    }
    let found = if target.contains('/') { Vec::new() } else { definitions::named(snapshot, target.trim()) };
    if !found.is_empty() {
        return Ok(of_symbol(snapshot, &safe_line(target, MAX_SHOWN_TARGET_CHARS), found, depth));
    }
    let below = files_under(files, &as_path);
    if !below.is_empty() {
        return Ok(of_files(files, graph, ImpactKind::Directory, path::display(&as_path), below, depth));
    }
    let file = file_ending_in(files, target)?;
    Ok(of_files(files, graph, ImpactKind::File, &files[file].path, file..file + 1, depth))
}

/// The file, name and line of some callers of `name` in `file`: those in the source files that depend on it, ranked.
/// `None` if its outline has no such symbol.
pub fn nearest_callers(snapshot: &Snapshot, file: FileId, name: &str) -> Option<Vec<(FileId, String, u32)>> {
    const MAX_FILES: usize = 12;
    let Snapshot { files, graph, postings, .. } = snapshot;
    let found = Some(definitions::in_file(files, file, name)).filter(|found| !found.is_empty())?;
    let names = Names::new(files, &graph.edges.links);
    let subject = Subject::new(snapshot, &names, &found);
    let mut callers = subject.possible_callers(postings);
    callers.retain(|&other| files[other].kind == FileKind::Source && subject.neighbours.contains(&other));
    callers.sort_by_key(|&other| (other != file, reach::rank(files, graph, other)));
    callers.truncate(MAX_FILES);
    let calls =
        subject.calls(callers).into_iter().filter(|call| call.definition.is_some() || call.file != file);
    Some(calls.map(|call| (call.file, call.caller, call.line)).collect())
}

/// The two parts of `path:name`. The `::` of a Rust or C++ name divides nothing.
pub fn split_target(target: &str) -> Option<(&str, &str)> {
    let is_single =
        |&at: &usize| !target[..at].ends_with(':') && !target[at + 1..].starts_with([':', '/', '\\']);
    let at = target.rmatch_indices(':').map(|(at, _)| at).find(is_single)?;
    Some((&target[..at], &target[at + 1..]))
}

fn of_files(
    files: &[File],
    graph: &Graph,
    kind: ImpactKind,
    target: &str,
    subject: Range<FileId>,
    depth: u32,
) -> ImpactResult {
    let sources: Vec<_> = subject.clone().collect();
    let direct = sources.iter().flat_map(|&file| &graph.dependents[file]).copied();
    let (dependents, tests) = reach::from(files, graph, &sources, direct, depth);
    let mut notes = Vec::new();
    if files[subject].iter().all(|file| file.facts.language.is_none()) {
        notes.push(
            "This is not parsed code, and most uses of it are not imports: search for its name.".into(),
        );
    }
    let target = target.to_owned();
    ImpactResult { target, kind, definitions: Vec::new(), dependents, tests, callers: Vec::new(), notes }
}

fn of_symbol(snapshot: &Snapshot, target: &str, mut found: Vec<Found>, depth: u32) -> ImpactResult {
    let Snapshot { files, graph, postings, .. } = snapshot;
    found
        .sort_by_key(|found| (!found.exported, found.owner.is_some(), reach::rank(files, graph, found.file)));
    found.sort_by_key(|found| files[found.file].kind);
    let names = Names::new(files, &graph.edges.links);
    let subject = Subject::new(snapshot, &names, &found);
    let calls = subject.calls(subject.possible_callers(postings));
    let likely = calls.iter().filter(|call| call.is_likely).map(|call| call.file);
    let sources: Vec<_> = subject.definitions.iter().map(|(found, _)| found.file).collect();
    let (dependents, tests) =
        reach::from(files, graph, &sources, likely.chain(subject.importers(postings)), depth);

    let definitions = subject.definitions.iter().map(|(found, alias_of)| ImpactDefinition {
        name: found.full_name(),
        kind: found.kind,
        signature: found.signature.clone(),
        path: files[found.file].path.to_string(),
        line: found.line,
        alias_of: *alias_of,
    });
    let callers = calls.into_iter().map(|call| Caller {
        name: call.caller,
        path: files[call.file].path.to_string(),
        line: call.line,
        by_name_only: call.definition.is_none(),
        definition: call.definition,
    });
    ImpactResult {
        target: target.to_owned(),
        kind: ImpactKind::Symbol,
        definitions: definitions.collect(),
        dependents,
        tests,
        callers: callers.collect(),
        notes: Vec::new(),
    }
}

fn find_file(files: &[File], path: &str) -> Option<FileId> {
    files.binary_search_by(|file| (*file.path).cmp(path)).ok()
}

fn files_under(files: &[File], directory: &str) -> Range<FileId> {
    let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
    let start = files.partition_point(|file| *file.path < *prefix);
    start..start + files[start..].partition_point(|file| file.path.starts_with(&prefix))
}

/// The file at `ending`, or the only one whose path ends that way.
fn file_ending_in(files: &[File], ending: &str) -> Result<FileId> {
    let ending = ending.trim_start_matches("./");
    if let Some(file) = find_file(files, ending) {
        return Ok(file);
    }
    let suffix = format!("/{ending}");
    let matches: Vec<_> = (0..files.len()).filter(|&file| files[file].path.ends_with(&suffix)).collect();
    let shown = safe_line(ending, MAX_SHOWN_TARGET_CHARS);
    match matches[..] {
        [file] => Ok(file),
        [] => Err(Error::NotFound(format!(
            "no mapped file, directory or definition is called {shown}; local names and other projects' symbols \
             are not indexed, so search the text for those"
        ))),
        _ => {
            let paths: Vec<_> =
                matches.iter().take(MAX_SUGGESTIONS).map(|&id| quote(&files[id].path)).collect();
            let total = count(matches.len(), "file");
            Err(Error::Usage(format!(
                "{shown} could be {total}; give more of the path: {}",
                paths.join(", ")
            )))
        }
    }
}

/// The same value for languages whose code can call each other's by name.
pub fn family(file: &File) -> Option<Language> {
    file.facts.language.map(Language::family)
}
