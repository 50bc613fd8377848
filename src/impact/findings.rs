//! Gathers what is found about each target, and ranks it.

use std::{cmp::Reverse, collections::BTreeSet, ops::Range};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    breakage,
    changes::{self, Diff},
    reach,
    result::*,
    tests::Evidence,
};
use crate::{
    error::Result,
    model::{Control, FileId, FileKind, Role},
    references::{Code, Declaration, Read, Search, SymbolId, Use, Uses},
    snapshot::Snapshot,
    text::{count, safe_line},
};

/// Past these, only imports are followed.
const MAX_SEARCHED_FILES: usize = 20;
const MAX_SEARCHED_SYMBOLS: usize = 150;
/// Past so many definitions, what each calls is not worth listing.
const MAX_CALLING_DEFINITIONS: usize = 4;
const MAX_DEFINITIONS: usize = 200;
const MAX_NAME_CHARS: usize = 200;

pub(super) struct Findings<'f, 'a> {
    snapshot: &'f Snapshot,
    code: &'f Code<'a>,
    result: ImpactResult,
    references: Vec<Use>,
    mentions: Vec<(FileId, u32)>,
    /// The files that hold the targets, and those that use them.
    sources: Vec<FileId>,
    users: Vec<FileId>,
    evidence: Evidence,
}

impl<'f, 'a> Findings<'f, 'a> {
    pub fn new(snapshot: &'f Snapshot, code: &'f Code<'a>) -> Self {
        let (result, references, mentions, sources, users, evidence) = Default::default();
        Self { snapshot, code, result, references, mentions, sources, users, evidence }
    }

    pub fn add_symbols(&mut self, asked: &[Declaration]) {
        let code = self.code;
        if asked.len() > MAX_DEFINITIONS {
            self.result.notes.push(format!(
                "Of {} definitions, the first {MAX_DEFINITIONS} are searched for.",
                asked.len()
            ));
        }
        let mut uses = code.uses(Search { asked: &asked[..asked.len().min(MAX_DEFINITIONS)], narrow: None });
        for (list, found) in
            [(&mut self.result.implementations, &uses.implementations), (&mut self.result.bases, &uses.bases)]
        {
            list.extend(found.iter().map(|&it| relative(code, it)));
        }
        let callers = uses.definitions.iter().filter(|_| uses.definitions.len() <= MAX_CALLING_DEFINITIONS);
        for call in callers.flat_map(|&(caller, _)| code.callees(caller)) {
            let Relative { name, path, line } = relative(code, Declaration::Symbol(call.callee));
            self.result.callees.push(Callee { name, path, line, by_name_only: !call.is_certain });
        }
        self.mentions.append(&mut uses.mentions);
        self.add_uses(uses, None);
    }

    pub fn add_paths(&mut self, starts: &[Declaration], ends: &[Declaration]) {
        let (code, (paths, is_whole)) = (self.code, self.code.paths(starts, ends));
        let hop = |(caller, call): crate::references::Hop| {
            let (from, to) = (relative(code, caller), relative(code, Declaration::Symbol(call.callee)));
            CallHop {
                from: from.name,
                to: to.name,
                path: from.path,
                line: call.line,
                by_name_only: !call.is_certain,
            }
        };
        self.result.definitions.extend(starts.iter().chain(ends).map(|&it| definition(code, it)));
        self.result.notes.extend(paths.is_empty().then(|| match is_whole {
            true => "No chain of calls was found. Events, queues and calls by a computed name are not followed.".into(),
            false => "No chain of calls was found within 12 calls and 20,000 functions.".into(),
        }));
        self.result.paths.extend(paths.into_iter().map(|path| path.into_iter().map(hop).collect()));
    }

    pub fn add_files(&mut self, targets: Range<FileId>) {
        let (code, Snapshot { files, graph, .. }) = (self.code, self.snapshot);
        let mut users: Vec<_> = targets.clone().flat_map(|file| &graph.dependents[file]).copied().collect();
        users.sort_unstable();
        for file in targets.clone().filter(|_| targets.len() <= MAX_SEARCHED_FILES) {
            let symbols = code.entries(file).map(|(id, _)| id);
            let asked: Vec<_> =
                symbols.filter(|&id| code.is_reached_unnamed(id)).take(MAX_SEARCHED_SYMBOLS).collect();
            let narrow = |others: &mut Vec<FileId>| {
                others.retain(|other| users.binary_search(other).is_err() && code.same_family(*other, file))
            };
            let uses = asked.par_iter().flat_map_iter(|&id| {
                code.uses(Search { asked: &[Declaration::Symbol(id)], narrow: Some(&narrow) }).references
            });
            let mut unnamed: Vec<_> =
                uses.filter(|it| it.definition.is_some()).map(|it| it.site.file).collect();
            unnamed.extend(pages_using(code, file, &users));
            for naming in code.namings(file, &users) {
                self.mentions.push((naming.file, naming.line));
                unnamed.extend((!naming.is_prose).then_some(naming.file));
            }
            users.append(&mut unnamed);
            users.sort_unstable();
        }
        users.dedup();
        if files[targets.clone()].iter().all(|file| file.facts.language.is_none()) {
            self.result
                .notes
                .push("This is not parsed code, so only the lines that spell its path are found.".into());
        }
        targets.clone().for_each(|file| self.evidence.add_file(file));
        self.evidence.add_users(self.snapshot, &users);
        self.sources.extend(targets);
        self.users.append(&mut users);
    }

    pub fn add_diff(
        &mut self,
        Diff { revised, commits }: &Diff,
        read: Read,
        control: &Control,
    ) -> Result<()> {
        let (snapshot, code) = (self.snapshot, self.code);
        let mut changes = changes::of(snapshot, code, revised);
        let (broken, mut mentions) = breakage::find(snapshot, code, read, revised, &changes, control)?;
        self.users.extend(broken.iter().filter_map(|it| snapshot.find(&it.path)));
        self.result.broken = broken;
        self.mentions.append(&mut mentions);
        for file in revised.iter().filter_map(|it| snapshot.find(&it.path)) {
            self.evidence.add_file(file);
            self.sources.push(file);
        }
        self.evidence.add_history(snapshot, commits);
        changes.sort_by_key(|it| (it.now.map(|id| snapshot.files[id.file].kind), it.shown.change));
        let is_searched = |id: &SymbolId| snapshot.files[id.file].kind != FileKind::Test;
        let searched: Vec<_> = changes.iter().filter_map(|it| it.now).filter(is_searched).collect();
        if searched.len() > MAX_SEARCHED_SYMBOLS {
            let note = format!(
                "{} changed; the uses of the first {MAX_SEARCHED_SYMBOLS} are listed.",
                count(searched.len(), "symbol")
            );
            self.result.notes.push(note);
        }
        let search = |&id: &SymbolId| {
            let narrow = |others: &mut Vec<FileId>| others.retain(|&other| code.same_family(other, id.file));
            control
                .check()
                .map(|()| code.uses(Search { asked: &[Declaration::Symbol(id)], narrow: Some(&narrow) }))
        };
        let found = searched.par_iter().take(MAX_SEARCHED_SYMBOLS).map(search).collect::<Result<Vec<_>>>()?;
        for (&id, uses) in searched.iter().zip(&found) {
            self.evidence.add_changed_name(snapshot, code, id, &uses.references);
        }
        let mut found = searched.into_iter().zip(found).peekable();
        for change in changes {
            match found.next_if(|(id, _)| Some(*id) == change.now) {
                Some((_, uses)) => self.add_uses(uses, Some(change.shown)),
                None => self.result.definitions.push(change.shown),
            }
        }
        Ok(())
    }

    /// All that was found, without the result's name.
    pub fn finish(mut self, depth: usize, is_diff: bool) -> ImpactResult {
        let (code, Snapshot { files, graph, .. }) = (self.code, self.snapshot);
        let rank = |file: FileId| reach::rank(files, graph, file);
        let near: FxHashSet<_> =
            self.sources.iter().flat_map(|&file| &graph.dependents[file]).chain(&self.sources).collect();
        let is_likely =
            |it: &Use| it.definition.is_some() || it.through.is_some() || near.contains(&it.site.file);
        let is_home = |file: FileId| self.sources.first() == Some(&file);
        self.references.sort_by_key(|it| {
            (
                it.definition.is_none(),
                !is_likely(it),
                Reverse(is_home(it.site.file)),
                rank(it.site.file),
                it.line,
            )
        });
        self.users.extend(self.references.iter().filter(|it| is_likely(it)).map(|it| it.site.file));
        self.mentions.sort_by_key(|&(file, line)| (files[file].kind == FileKind::Docs, rank(file), line));
        self.mentions.dedup();

        let references: Vec<_> = (self.references.iter())
            .map(|it| SymbolUse {
                path: files[it.site.file].path.to_string(),
                line: it.line,
                from: name_around(code, it.site.file, it.line),
                role: it.role,
                by_name_only: it.definition.is_none(),
                definition: it.definition,
                through: it.through.map(|it| relative(code, it).name),
            })
            .collect();
        let mut seen = FxHashSet::default();
        let callers = references
            .iter()
            .filter(|it| it.role == Role::Call && seen.insert((&it.path, &it.from)))
            .map(|it| Caller {
                name: it.from.clone(),
                path: it.path.clone(),
                line: it.line,
                by_name_only: it.by_name_only,
                definition: it.definition,
            });
        let distances = reach::distances(self.snapshot, &self.sources, self.users, depth);
        ImpactResult {
            callers: callers.collect(),
            mentions: self
                .mentions
                .into_iter()
                .map(|(file, line)| Mention { path: files[file].path.to_string(), line })
                .collect(),
            dependents: reach::dependents(self.snapshot, &distances, depth),
            tests: self.evidence.tests(self.snapshot, code, &distances, depth, is_diff),
            references,
            ..self.result
        }
    }

    /// Adds `uses` and their definitions, or the one that a diff has `changed` in their place.
    fn add_uses(&mut self, uses: Uses, changed: Option<ImpactDefinition>) {
        let (first, is_whole) = (self.result.definitions.len(), changed.is_none());
        let shown = |(position, &(it, original)): (usize, &(Declaration, Option<usize>))| {
            let own = definition(self.code, it);
            let others = uses.redeclarations.iter().filter(|&&(at, line)| at == position && line != own.line);
            let whole =
                uses.definitions[..position].iter().position(|&(other, _)| self.code.are_one(other, it));
            ImpactDefinition {
                other_lines: Vec::from_iter(others.map(|&(_, line)| line).collect::<BTreeSet<_>>()),
                part_of: whole.map(|at| first + at),
                alias_of: original.map(|at| first + at),
                ..own
            }
        };
        match changed {
            Some(changed) => self.result.definitions.push(changed),
            None => self.result.definitions.extend(uses.definitions.iter().enumerate().map(shown)),
        }
        for file in uses.definitions.iter().map(|(it, _)| it.file()).filter(|_| is_whole) {
            self.sources.push(file);
            self.evidence.add_file(file);
        }
        self.evidence.add_uses(self.snapshot, &uses.references);
        let moved = |it: Use| Use {
            definition: it.definition.map(|at| if is_whole { first + at } else { first }),
            ..it
        };
        self.references.extend(uses.references.into_iter().map(moved));
    }
}

/// The pages, other than the `known` ones, that use a top-level symbol of `file`. No import of theirs is read.
fn pages_using(code: &Code, file: FileId, known: &[FileId]) -> Vec<FileId> {
    let is_page = |&other: &FileId| {
        code.files[other].facts.language.is_none()
            && code.same_family(other, file)
            && known.binary_search(&other).is_err()
    };
    if !code.shares_names(file) || !(0..code.files.len()).any(|other| is_page(&other)) {
        return Vec::new();
    }
    let symbols = code.entries(file).filter(|(_, it)| it.symbol.exported && it.owner.is_empty());
    let uses = symbols.take(MAX_SEARCHED_SYMBOLS).flat_map(|(id, _)| {
        let asked = &[Declaration::Symbol(id)];
        code.uses(Search { asked, narrow: Some(&|others| others.retain(is_page)) }).references
    });
    uses.filter(|it| it.definition.is_some()).map(|it| it.site.file).collect()
}

/// The symbol that holds `line`, as a use is said to come from it.
pub(super) fn name_around(code: &Code, file: FileId, line: u32) -> String {
    code.name_around(file, line).unwrap_or_else(|| TOP_LEVEL.to_owned())
}

fn definition(code: &Code, declaration: Declaration) -> ImpactDefinition {
    let (described, path) = (code.describe(declaration), code.files[declaration.file()].path.to_string());
    let name = safe_line(&described.name, MAX_NAME_CHARS);
    ImpactDefinition {
        name,
        kind: described.kind,
        signature: described.signature,
        path,
        line: described.line,
        other_lines: Vec::new(),
        part_of: None,
        alias_of: None,
        change: None,
    }
}

fn relative(code: &Code, declaration: Declaration) -> Relative {
    let ImpactDefinition { name, path, line, .. } = definition(code, declaration);
    Relative { name, path, line }
}
