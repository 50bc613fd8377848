//! What a change to files or symbols can affect: their uses, their dependents and the tests to run.

mod breakage;
mod changes;
mod evidence;
mod findings;
mod likely_tests;
mod reach;
mod result;
mod targets;
mod test_files;
mod text;
mod unread;

pub use self::{
    breakage::broken_by,
    changes::{Diff, Revised},
    result::*,
    targets::{is_route, split_target},
    text::broken_lines,
    unread::unread_note,
};
use self::{findings::Findings, targets::Target};
use crate::{
    error::{Error, Result},
    model::{Control, File, FileId, FileKind, Language, Role},
    references::{Code, Read, Search},
    snapshot::Snapshot,
    text::count,
};

const MAX_TARGETS: usize = 200;

/// What is asked of `impact`.
#[derive(Clone, Debug, PartialEq)]
pub struct Inquiry {
    /// Each a path from the root or the end of one, `name`, `Type.member`, `module.name`, `path:name`, `path:line`
    /// or a route.
    pub targets: Vec<String>,
    /// The revision that the work tree is compared with.
    pub diff: Option<String>,
    /// The symbol that chains of calls are to lead to.
    pub to: Option<String>,
    /// How many steps of dependents are followed.
    pub depth: usize,
    /// How many places the text lists.
    pub limit: usize,
}

impl Inquiry {
    /// The usual inquiry about `targets`.
    pub fn about(targets: Vec<String>) -> Self {
        Self { targets, diff: None, to: None, depth: 1, limit: 50 }
    }

    /// Fails if it asks for nothing, or for what cannot be had together.
    pub fn check(&self) -> Result<()> {
        let faults = [
            (
                self.targets.is_empty() && self.diff.is_none(),
                "give a `target`: a file, a directory or a symbol; or ask for a `diff`",
            ),
            (self.to.is_some() && self.diff.is_some(), "`to` needs a symbol to start from, and no `diff`"),
            (
                self.targets.len() > MAX_TARGETS,
                "there may be 200 targets at most; ask for a `diff` or a directory",
            ),
            (self.depth == 0, "depth must be 1 or more"),
            (self.limit == 0, "limit must be 1 or more"),
        ];
        faults
            .into_iter()
            .find(|(is_fault, _)| *is_fault)
            .map_or(Ok(()), |(_, message)| Err(Error::Usage(message.into())))
    }
}

/// The answer to `inquiry`. `diff` is read only if that asks for one.
pub fn analyze(
    snapshot: &Snapshot,
    read: Read,
    inquiry: &Inquiry,
    diff: &Diff,
    control: &Control,
) -> Result<ImpactResult> {
    inquiry.check()?;
    let code = Code::new(snapshot, read);
    let mut findings = Findings::new(snapshot, &code);
    let mut named = Vec::new();
    if let Some(revision) = &inquiry.diff {
        findings.add_diff(diff, read, control)?;
        named.push((format!("the changes since {revision}"), ImpactKind::Diff));
    }
    for typed in inquiry.targets.iter().filter(|_| inquiry.diff.is_none()) {
        control.check()?;
        let (name, target) = targets::find(snapshot, &code, typed)?;
        let kind = match (target, &inquiry.to) {
            (Target::Symbols(starts), Some(to)) => {
                let Target::Symbols(ends) = targets::find(snapshot, &code, to)?.1 else {
                    return Err(needs_symbols());
                };
                findings.add_paths(&starts, &ends);
                ImpactKind::Symbol
            }
            (Target::Symbols(asked), None) => {
                findings.add_symbols(&asked);
                ImpactKind::Symbol
            }
            (Target::Files(files, kind), None) => {
                findings.add_files(files);
                kind
            }
            (Target::Files(..), Some(_)) => return Err(needs_symbols()),
        };
        named.push((name, kind));
    }
    let (target, kind) = match &named[..] {
        [only] => only.clone(),
        several if several.len() > 5 => (count(several.len(), "target"), ImpactKind::Several),
        several => (
            several.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", "),
            ImpactKind::Several,
        ),
    };
    Ok(ImpactResult {
        target,
        kind,
        limit: inquiry.limit,
        ..findings.finish(inquiry.depth, inquiry.diff.is_some())
    })
}

/// The file, name and line of some callers of `name` in `file`: those in the source files that depend on it, ranked.
/// `None` if its outline has no such symbol.
pub fn nearest_callers(
    snapshot: &Snapshot,
    code: &Code,
    file: FileId,
    name: &str,
) -> Option<Vec<(FileId, String, u32)>> {
    const MAX_FILES: usize = 8;
    let Snapshot { files, graph, .. } = snapshot;
    let asked = Some(targets::in_outline(code, file, name)).filter(|asked| !asked.is_empty())?;
    let rank = |other: FileId| (other != file, reach::rank(files, graph, other));
    let narrow = |others: &mut Vec<FileId>| {
        others.retain(|&other| {
            other == file || files[other].kind == FileKind::Source && graph.dependents[file].contains(&other)
        });
        others.sort_by_key(|&other| rank(other));
        others.truncate(MAX_FILES);
    };
    let mut calls = code.uses(Search { asked: &asked, narrow: Some(&narrow) }).references;
    calls.retain(|it| it.role == Role::Call && (it.definition.is_some() || it.site.file != file));
    calls.sort_by_key(|it| (it.definition.is_none(), rank(it.site.file)));
    let mut callers: Vec<_> = calls
        .iter()
        .map(|it| (it.site.file, findings::name_around(code, it.site.file, it.line), it.line))
        .collect();
    callers.dedup_by(|later, first| (later.0, &later.1) == (first.0, &first.1));
    Some(callers)
}

/// The same value for languages whose code can call each other's by name.
pub fn family(file: &File) -> Option<Language> {
    file.facts.language.map(Language::family)
}

fn needs_symbols() -> Error {
    Error::Usage("a chain of calls leads from a symbol to a symbol, not from or to a file".into())
}
