//! The uses that a change has left without what they need.
//!
//! What was removed is put back, as symbols without text, into a copy of the project. Whatever uses it there, and means
//! nothing in the project itself, is broken.

use std::{collections::BTreeMap, sync::Arc};

use rayon::prelude::*;

use super::{
    changes::{self, Changed, Revised},
    result::{BrokenUse, Change},
};
use crate::{
    error::Result,
    extract::{self, keys::Space},
    graph::{Lists, Via},
    language::Language,
    model::{Control, Facts, File, FileFacts, FileId, FileKind, Flaw, Outline, Role, Symbol, SymbolKind},
    references::{
        Code, Declaration, Entry, Read, Search, SymbolId, Symbols, Use, dotted, is_distinctive, is_universal,
        split_last,
    },
    snapshot::Snapshot,
    text::path,
};

/// The broken uses, and the lines that still have a removed name as text.
type Breakage = (Vec<BrokenUse>, Vec<(FileId, u32)>);

/// Something that other files could use, and no longer can.
struct Ghost {
    /// The position of its file among the revised ones.
    revised: usize,
    owner: String,
    symbol: Symbol,
    change: Change,
    new_name: Option<String>,
    /// Whether its file still has the name, but no longer exports it.
    is_withdrawn: bool,
}

/// The certain uses of what the `revised` files have lost or reshaped.
pub fn broken_by(
    snapshot: &Snapshot,
    read: Read,
    revised: &[Revised],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let code = Code::new(snapshot, read);
    Ok(find(snapshot, &code, read, revised, &changes::of(snapshot, &code, revised), control)?.0)
}

pub(super) fn find(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Breakage> {
    let (mut broken, mentions) =
        of_removals(snapshot, code, read, revised, &ghosts(snapshot, code, revised, changes), control)?;
    broken.extend(of_signatures(snapshot, code, revised, changes, control)?);
    broken.sort_by(|a, b| (a.change, &a.name, &a.path, a.line).cmp(&(b.change, &b.name, &b.path, b.line)));
    broken.dedup();
    Ok((broken, mentions))
}

fn ghosts(snapshot: &Snapshot, code: &Code, revised: &[Revised], changes: &[Changed]) -> Vec<Ghost> {
    let mut ghosts = Vec::new();
    let mut changes = changes.iter().filter_map(|it| Some((it.before?, it))).peekable();
    for (position, Revised { path, before }) in revised.iter().enumerate() {
        let own: Vec<_> = std::iter::from_fn(|| changes.next_if(|((of, _), _)| *of == position)).collect();
        let (Some((text, facts)), file) = (before, snapshot.find(path)) else { continue };
        let now = file.map(|file| &snapshot.files[file].facts);
        // What a half-typed file seems to have lost may only be unread.
        let is_unread = |name: &str| {
            now.is_some_and(|now| now.flaw.is_some_and(|it| it != Flaw::PartlySearched))
                && file.and_then(|it| code.text(it)).is_some_and(|text| text.contains(name))
        };
        let is_script = facts.language.map(Language::family) == Some(Language::TypeScript);
        let is_withdrawn = |name: &str| {
            let is_offered = |file: FileId| {
                let facts = &snapshot.files[file].facts;
                facts.definitions.iter().any(|it| it.name == name && it.exported)
                    || facts.imports.iter().any(|it| it.is_reexport && (it.is_glob || it.binds(name)))
            };
            is_script
                && file.is_some_and(|file| !is_offered(file) && code.names.resolve(file, name).is_some())
        };
        // A shell's variable may come from the environment.
        let is_shell =
            matches!(facts.language, Some(Language::Bash | Language::Shells | Language::PowerShell));
        let old = Symbols::new(facts.outline.unpack());
        for ((_, index), changed) in own {
            let entry = &old.list[index];
            let is_withdrawn = entry.owner.is_empty() && entry.symbol.exported && is_withdrawn(&entry.name);
            if (changed.now.is_none() || is_withdrawn)
                && !is_unread(&entry.name)
                && entry.symbol.kind != SymbolKind::Route
                && !(is_shell && entry.symbol.kind.is_value())
                && !was_override(&old, index, text)
            {
                let change =
                    changed.shown.change.filter(|&it| it == Change::Renamed).unwrap_or(Change::Removed);

                let symbol = Symbol { name: entry.name.clone(), ..without_text(entry.symbol.clone()) };
                ghosts.push(Ghost {
                    revised: position,
                    owner: entry.owner.to_string(),
                    symbol,
                    change,
                    new_name: changed.new_name.clone(),
                    is_withdrawn,
                });
            }
        }
        let passed_on = facts
            .imports
            .iter()
            .filter(|it| it.is_reexport)
            .flat_map(|it| &it.names)
            .map(|name| name.local());
        let is_gone =
            |name: &&str| file.is_none_or(|file| !code.declares_or_imports(file, name)) || is_withdrawn(name);
        for name in passed_on.filter(is_gone).filter(|name| !is_unread(name) && *name != "default") {
            let symbol =
                Symbol { name: name.into(), kind: SymbolKind::Variable, exported: true, ..Symbol::default() };
            ghosts.push(Ghost {
                revised: position,
                owner: String::new(),
                symbol,
                change: Change::Removed,
                new_name: None,
                is_withdrawn: is_withdrawn(name),
            });
        }
    }
    ghosts
}

fn of_removals(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    ghosts: &[Ghost],
    control: &Control,
) -> Result<Breakage> {
    let is_deleted = |it: &Revised| it.before.is_some() && snapshot.find(&it.path).is_none();
    let Some(first) = snapshot.files.first().filter(|_| !ghosts.is_empty() || revised.iter().any(is_deleted))
    else {
        return Ok(Breakage::default());
    };
    let (mut files, mut homes) = (snapshot.files.clone(), BTreeMap::new());
    for (position, Revised { path, before }) in revised.iter().enumerate() {
        let own = &ghosts[ghosts.partition_point(|it| it.revised < position)
            ..ghosts.partition_point(|it| it.revised <= position)];
        let (file, facts) = match (snapshot.find(path), before) {
            (Some(file), _) if !own.is_empty() => (file, FileFacts::clone(&files[file].facts)),
            (None, Some((_, facts))) => {
                files.push(File { path: path.as_str().into(), kind: FileKind::Source, ..first.clone() });
                (
                    files.len() - 1,
                    FileFacts { imports: Vec::new(), outline: Default::default(), ..facts.clone() },
                )
            }
            _ => continue,
        };
        files[file].facts = Arc::new(Facts::held(files[file].facts.record.clone(), haunted(facts, own)));
        homes.insert(position, file);
    }
    let (known, postings) = (snapshot.files.len(), &snapshot.postings);
    let stems = files[known..].iter().map(|it| crate::language::module_name(&it.path));
    let mut renewed =
        postings.files_with(ghosts.iter().map(|it| it.symbol.name.as_str()).chain(stems), &[Space::Link]);
    renewed.extend(homes.values());
    renewed.sort_unstable();
    let links = snapshot.graph.edges.links_among(&files, &renewed);
    let read = |file: &File| snapshot.find(&file.path).and_then(|_| read(file));
    let haunted = Code::with(&files, &links, postings, homes.values().copied().collect(), &read);

    let search = |ghost: &Ghost| {
        control.check()?;
        let (home, name) = (homes[&ghost.revised], &ghost.symbol.name);
        let is_it = |(_, entry): &(SymbolId, &Entry)| {
            entry.owner == ghost.owner && (entry.symbol.line == 0 || ghost.is_withdrawn)
        };
        let asked: Vec<_> =
            haunted.named_in(home, name).filter(is_it).map(|(id, _)| Declaration::Symbol(id)).collect();
        let uses = haunted.uses(Search { asked: &asked, narrow: None });
        let is_broken = |it: &&Use| {
            let is_its_own = it.definition.is_some_and(|at| asked.contains(&uses.definitions[at].0));
            is_its_own
                && it.role != Role::Override
                && if ghost.is_withdrawn { it.site.file != home } else { code.is_dangling(it.site) }
        };
        let broken = |it: &Use| BrokenUse {
            name: dotted(&ghost.owner, name),
            change: ghost.change,
            new_name: ghost.new_name.clone(),
            path: files[it.site.file].path.to_string(),
            line: it.line,
        };
        let is_extinct = code.definitions("", name).is_empty();
        let unsure =
            uses.references.iter().filter(|it| it.definition.is_none()).map(|it| (it.site.file, it.line));
        let mentions =
            uses.mentions.iter().copied().chain(unsure).filter(|_| is_extinct && is_distinctive(name));
        Ok((
            uses.references.iter().filter(is_broken).map(broken).collect::<Vec<_>>(),
            mentions.collect::<Vec<_>>(),
        ))
    };
    let (broken, mentions): (Vec<_>, Vec<_>) =
        ghosts.par_iter().map(search).collect::<Result<Vec<_>>>()?.into_iter().unzip();
    let mut broken = broken.concat();
    for &file in renewed.iter().filter(|&&file| file < known) {
        for link in links[file].iter().filter(|link| link.file >= known) {
            let Via::Import(position) = link.via else { continue };
            let (import, user) = (&files[file].facts.imports[position], files[file].path.to_string());
            let is_listed = || {
                broken
                    .iter()
                    .any(|it| it.path == user && import.names.iter().any(|name| name.line == it.line))
            };
            let is_by_path =
                import.source.contains(path::stem(&files[link.file].path)) || import.source.starts_with('.');
            if snapshot.graph.imported(file, position).next().is_none() && is_by_path && !is_listed() {
                broken.push(BrokenUse {
                    name: files[link.file].path.to_string(),
                    change: Change::Removed,
                    new_name: None,
                    path: user,
                    line: import.line,
                });
            }
        }
    }
    Ok((broken, mentions.concat()))
}

/// The calls that fitted a function's earlier parameters, and do not fit those that it has.
fn of_signatures(
    snapshot: &Snapshot,
    code: &Code,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let is_function = |it: &&Changed| !it.shown.kind.is_type() && !it.shown.kind.is_value();
    let reshaped = |changed: &Changed| {
        let (now, (position, index)) = changed.now.zip(changed.before)?;
        let (text, facts) = revised[position].before.as_ref()?;
        let earlier = [File {
            facts: Arc::new(Facts::held(code.files[now.file].facts.record.clone(), facts.clone())),
            ..code.files[now.file].clone()
        }];
        let (links, read) = (Lists::from_iter([[]]), |_: &File| Some(text.clone()));
        let old = Code::with(&earlier, &links, &snapshot.postings, Vec::new(), &read)
            .arities(SymbolId { file: 0, index });
        let new = code.arities(now);
        (old != new && !new.is_empty()).then(|| (now, old, [new, code.inherited_arities(now)].concat()))
    };
    let search = |changed: &Changed| {
        control.check()?;
        let Some((now, old, mut new)) = reshaped(changed) else { return Ok(Vec::new()) };
        // Plain JavaScript may leave out any argument.
        if code.language(now.file) == Some(Language::JavaScript) {
            new.iter_mut().for_each(|arity| arity.least = 0);
        }
        let narrow = |others: &mut Vec<FileId>| others.retain(|&other| code.same_family(other, now.file));
        let uses = code.uses(Search { asked: &[Declaration::Symbol(now)], narrow: Some(&narrow) }).references;
        let is_broken = |it: &&Use| {
            it.role == Role::Call
                && it.definition.is_some()
                && code.fits(it.site, &old) == Some(true)
                && code.fits(it.site, &new) == Some(false)
        };
        let broken = |it: &Use| BrokenUse {
            name: changed.shown.name.clone(),
            change: Change::Signature,
            new_name: None,
            path: code.files[it.site.file].path.to_string(),
            line: it.line,
        };
        Ok(uses.iter().filter(is_broken).map(broken).collect())
    };
    Ok(changes.par_iter().filter(is_function).map(search).collect::<Result<Vec<_>>>()?.concat())
}

/// `facts` with `ghosts` among its symbols.
fn haunted(facts: FileFacts, ghosts: &[Ghost]) -> FileFacts {
    let mut outline: Outline = facts.outline.unpack();
    for Ghost { owner, symbol, .. } in ghosts
        .iter()
        .filter(|it| !it.is_withdrawn || !facts.definitions.iter().any(|own| own.name == it.symbol.name))
    {
        let mut unplaced = Some(symbol.clone());
        outline.for_each_symbol(|holder| {
            holder.members.extend(unplaced.take_if(|_| holder.name == split_last(owner).1))
        });
        outline
            .symbols
            .extend(unplaced.map(|symbol| Symbol { name: dotted(owner, &symbol.name).into(), ..symbol }));
    }
    extract::with_outline(facts, &outline)
}

/// Whether the symbol at `index` of `text` stood in for a member that its type still inherits or derives.
fn was_override(symbols: &Symbols, index: usize, text: &str) -> bool {
    let entry = &symbols.list[index];
    if entry.owner.is_empty() {
        return false;
    }
    let line_above = entry.symbol.line.saturating_sub(1);
    let lines: Vec<_> = text.lines().take(entry.symbol.end_line as usize).collect();
    let (above, own) = lines.split_at((line_above as usize).min(lines.len()));
    // The line above may hold its annotation, unless that line is another member's.
    let is_its = symbols.around(line_above).is_none_or(|other| other == index || Some(other) == entry.parent);
    let annotation = above.last().filter(|_| is_its);
    let name = &entry.name;
    let signs = ["@Override", "override ", &format!("super().{name}"), &format!("super.{name}")];
    let says_so = annotation.into_iter().chain(own).any(|line| signs.iter().any(|sign| line.contains(sign)));
    let block =
        lines.iter().take(line_above.max(1) as usize).rfind(|line| line.trim_start().starts_with("impl"));
    let is_of_trait =
        entry.symbol.kind == SymbolKind::Method && block.is_some_and(|line| line.contains(" for "));
    is_universal(name) || is_of_trait || says_so
}

fn without_text(symbol: Symbol) -> Symbol {
    Symbol {
        line: 0,
        end_line: 0,
        other_ranges: Vec::new(),
        references: Vec::new(),
        alias_of: None,
        ..symbol
    }
}
