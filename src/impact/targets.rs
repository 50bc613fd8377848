//! Finds the files or the declarations that a target names.

use std::ops::Range;

use super::{reach, result::ImpactKind};
use crate::{
    error::{Error, Result},
    model::{File, FileId, Name, SymbolKind, files_under},
    references::{Code, Declaration, SymbolId, dotted, split_last},
    requests::{Likelihood, Request},
    snapshot::Snapshot,
    text::{count, path, quote, safe_line},
};

const MAX_TARGET_BYTES: usize = 4096;
const MAX_SHOWN_CHARS: usize = 200;
const MAX_SUGGESTIONS: usize = 5;

pub(super) enum Target {
    Files(Range<FileId>, ImpactKind),
    Symbols(Vec<Declaration>),
}

/// What `typed` names, and how that is shown.
pub(super) fn find(snapshot: &Snapshot, code: &Code, typed: &str) -> Result<(String, Target)> {
    let files = &snapshot.files;
    if typed.trim().is_empty() || typed.len() > MAX_TARGET_BYTES {
        return Err(Error::Usage("target must be a file, a directory or a symbol".into()));
    }
    let one = |file: FileId| (files[file].path.to_string(), Target::Files(file..file + 1, ImpactKind::File));
    let symbols = |name: String, mut found: Vec<Declaration>| {
        let is_minor = |it: &Declaration| {
            it.symbol()
                .map(|id| code.entry(id))
                .map(|entry| (!entry.symbol.exported, !entry.owner.is_empty()))
        };
        found.sort_by_key(|it| {
            (files[it.file()].kind, is_minor(it), reach::rank(files, &snapshot.graph, it.file()))
        });
        (!found.is_empty()).then_some((name, Target::Symbols(found)))
    };
    let (as_path, shown) =
        (path::resolve("", typed).unwrap_or_else(|| typed.to_owned()), safe_line(typed, MAX_SHOWN_CHARS));
    if let Some(file) = snapshot.find(&as_path) {
        return Ok(one(file));
    }
    if let Some((file, name)) = split_target(typed).filter(|_| !typed.starts_with('/')) {
        let file = file_ending_in(snapshot, file)?;
        let (path, shown) = (&files[file].path, safe_line(name, MAX_SHOWN_CHARS));
        let lacks = || {
            Error::NotFound(format!(
                "{} does not define {shown}; its outline lists what it does",
                quote(path)
            ))
        };
        return symbols(format!("{path}:{shown}"), in_file(code, file, name.trim())).ok_or_else(lacks);
    }
    if let Some(found) = symbols(
        shown.clone(),
        if typed.contains(['/', ' ']) { Vec::new() } else { named(code, typed.trim()) },
    ) {
        return Ok(found);
    }
    let below = files_under(files, &as_path);
    if !below.is_empty() {
        return Ok((path::display(&as_path).to_owned(), Target::Files(below, ImpactKind::Directory)));
    }
    let error = match file_ending_in(snapshot, typed) {
        Err(error @ Error::NotFound(_)) => error,
        other => return other.map(one),
    };
    let (typed, request) = (typed.trim(), Request::parse(typed.trim()));
    let is_request = is_route(typed) || typed.starts_with('/');
    let served = || {
        let (likelihood, routes) = request.served_by(snapshot)?;
        let name = match likelihood {
            Likelihood::Likely => shown.clone(),
            Likelihood::Possible => format!("{shown} (a guess: only the end of the path matches)"),
            Likelihood::Unlikely => return None,
        };
        // A bare word names a route by the route's own path, never by its file's.
        let mut routes: Vec<_> = routes
            .into_iter()
            .filter(|(_, name)| is_request || name.contains(typed.rsplit(' ').next().unwrap_or(typed)))
            .collect();
        routes.sort_unstable();
        routes.dedup();
        symbols(
            name,
            routes
                .into_iter()
                .flat_map(|(file, name)| routes_called(code, file, name))
                .map(Declaration::Symbol)
                .collect(),
        )
    };
    served()
        .or_else(|| symbols(shown.clone(), unlisted(code, typed)))
        .ok_or_else(|| if is_request { no_route(snapshot, code, &request, &shown) } else { error })
}

/// The two parts of `path:name`. The `::` of a Rust or C++ name divides nothing, nor does the `/:` of a route.
pub fn split_target(target: &str) -> Option<(&str, &str)> {
    let is_single =
        |&at: &usize| !target[..at].ends_with([':', '/']) && !target[at + 1..].starts_with([':', '/', '\\']);
    let at = target
        .match_indices(':')
        .map(|(at, _)| at)
        .filter(is_single)
        .rfind(|&at| !is_route(&target[..at]))?;
    Some((&target[..at], &target[at + 1..]))
}

/// Whether `target` is a verb and a path, or an address.
pub fn is_route(target: &str) -> bool {
    if target.starts_with("http://") || target.starts_with("https://") {
        return true;
    }
    let verb = target
        .rsplit_once(':')
        .filter(|(before, _)| !before.contains(' '))
        .map_or(target, |(_, after)| after)
        .split_once(' ');
    verb.is_some_and(|(verb, _)| verb.len() > 2 && verb.bytes().all(|byte| byte.is_ascii_uppercase()))
}

/// The symbols called `target` in the outline of one file.
pub(super) fn in_outline(code: &Code, file: FileId, target: &str) -> Vec<Declaration> {
    let target = normalize(target);
    let (qualifier, name) = split_last(&target);
    let mut found: Vec<_> =
        code.named_in(file, name).map(|(id, _)| id).filter(|&id| is_qualified(code, id, qualifier)).collect();
    found.sort_unstable();
    // A member can be asked for with its type, and a top-level name in no other way.
    if found.iter().any(|&id| code.entry(id).owner.is_empty()) {
        found.retain(|&id| code.entry(id).owner.is_empty());
    }
    found.into_iter().map(Declaration::Symbol).collect()
}

/// The declarations called `target` in one file, or the innermost symbol around that line number.
fn in_file(code: &Code, file: FileId, target: &str) -> Vec<Declaration> {
    let symbol = |index| Declaration::Symbol(SymbolId { file, index });
    if let Ok(line) = target.parse::<u32>() {
        let symbols = code.symbols(file);
        let declared = symbols.list.iter().position(|entry| entry.symbol.line == line);
        return declared.or_else(|| symbols.around(line)).map(symbol).into_iter().collect();
    }
    let (listed, target) = (in_outline(code, file, target), normalize(target));
    let (owner, name) = split_last(&target);
    let members = || {
        code.named_in(file, split_last(owner).1)
            .flat_map(|(id, _)| code.members(id, name))
            .collect::<Vec<_>>()
    };
    let found = if listed.is_empty() { members() } else { listed };
    if found.is_empty() { code.local_declarations(name, Some(file)) } else { found }
}

/// The declarations called `name`, `Type.name` or `module.name` anywhere in the project.
fn named(code: &Code, target: &str) -> Vec<Declaration> {
    let target = normalize(target);
    let (qualifier, name) = split_last(&target);
    let matching = |qualifier: &str, name: &str| {
        let namesakes = if name.is_empty() { Default::default() } else { code.definitions("", name) };
        namesakes.iter().copied().filter(|&id| is_qualified(code, id, qualifier)).collect::<Vec<_>>()
    };
    let mut found = matching(qualifier, name);
    // Asking for a type asks for its constructors too.
    found.retain(|&id| {
        code.entry(id).owner_name() != name || code.kind(id).is_value() || split_last(qualifier).1 == name
    });
    if !found.is_empty() {
        return found.into_iter().map(Declaration::Symbol).collect();
    }
    let (outer, owner) = split_last(qualifier);
    matching(outer, owner).into_iter().flat_map(|owner| code.members(owner, name)).collect()
}

/// The declarations that no outline has, by their own name or by the one that they are shown with.
fn unlisted(code: &Code, target: &str) -> Vec<Declaration> {
    let target = normalize(target);
    let name = target.rsplit('.').next().unwrap_or_default();
    if name.is_empty() || name.contains(['/', ' ']) {
        return Vec::new();
    }
    let (mut found, ending) = (code.local_declarations(name, None), format!(".{target}"));
    found.retain(|&it| name == target || format!(".{}", code.describe(it).name).ends_with(&ending));
    found
}

fn routes_called(code: &Code, file: FileId, name: &str) -> Vec<SymbolId> {
    let routes = code.entries(file).filter(|(_, entry)| entry.symbol.kind == SymbolKind::Route);
    routes.filter(|(_, entry)| entry.symbol.name == name).map(|(id, _)| id).collect()
}

/// The error for a `request` that no route serves. Each route that it names has its `path:line`, which is a target.
fn no_route(snapshot: &Snapshot, code: &Code, request: &Request, shown: &str) -> Error {
    let Some(nearest) = request.nearest(snapshot) else {
        return Error::NotFound(format!(
            "{shown} was not found: no routes were read in this project; give the handler's name or its file"
        ));
    };
    let places = nearest.into_iter().take(MAX_SUGGESTIONS).filter_map(|(file, name)| {
        let line = code.entry(*routes_called(code, file, name).first()?).symbol.line;
        Some(format!("{name} at {}:{line}", quote(&snapshot.files[file].path)))
    });
    let advice = match places.collect::<Vec<_>>().join(", ") {
        places if places.is_empty() => "give the handler's name or its file".to_owned(),
        places => format!("the nearest: {places}"),
    };
    Error::NotFound(format!("no route that was read serves {shown}; {advice}"))
}

/// Whether the full name of `symbol`, with its module's, has `qualifier` before its last part.
fn is_qualified(code: &Code, symbol: SymbolId, qualifier: &str) -> bool {
    let File { path, facts, .. } = &code.files[symbol.file];
    let module = path::without_extension(path);
    let ends = |module: &str| {
        let full = format!(".{}.{}", module.replace('/', "."), code.entry(symbol).owner);
        full.trim_end_matches('.').ends_with(&format!(".{qualifier}"))
    };
    // Packages are named after their directory, and so are modules called `index` or `mod`.
    qualifier.is_empty()
        || [module, path::parent(path)].into_iter().chain(facts.namespaces().map(Name::as_str)).any(ends)
}

/// Each language's way of writing a member, as `Type.member`.
fn normalize(target: &str) -> String {
    if is_route(target) {
        return target.to_owned();
    }
    let target = target.trim_end_matches("()").replace("::", ".").replace("->", ".");
    // `#` joins a Ruby or Java member to its type, but begins a private name in JavaScript.
    match target.split_once('#') {
        Some((owner, name)) if !owner.is_empty() && !owner.ends_with('.') => dotted(owner, name),
        _ => target,
    }
}

/// The file at `ending`, or the only one whose path ends that way.
fn file_ending_in(snapshot: &Snapshot, ending: &str) -> Result<FileId> {
    let (files, ending) = (&snapshot.files, ending.trim_start_matches("./"));
    if let Some(file) = snapshot.find(ending) {
        return Ok(file);
    }
    let suffix = format!("/{ending}");
    let matches: Vec<_> = (0..files.len()).filter(|&file| files[file].path.ends_with(&suffix)).collect();
    let shown = safe_line(ending, MAX_SHOWN_CHARS);
    match matches[..] {
        [file] => Ok(file),
        [] => Err(Error::NotFound(format!(
            "no mapped file, directory or definition is called {shown}; variables and other projects' symbols are not \
             looked up, and a `diff` finds the uses of what was removed"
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
