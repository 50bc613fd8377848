//! What a stretch of tokens calls and raises, and which members of its imports a file uses.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    lexer::{PATH, Tokens, WORD},
    model::{Import, Language, Name, Relation, Role, Symbol},
};

/// What a dotted name does where it stands.
pub enum Usage {
    /// It is called.
    Call,
    /// It raises the error that these tokens name, in this role.
    Raise(Range<usize>, Role),
    /// Neither.
    Mention,
}

/// Adds the calls and raises in `range` to `symbol`. `usage` judges each dotted name by its tokens.
pub fn record(
    tokens: &Tokens,
    range: Range<usize>,
    symbol: &mut Symbol,
    usage: impl Fn(Range<usize>) -> Usage,
) {
    let mut at = range.start;
    while at < range.end {
        if tokens.kind(at) != WORD {
            let is_attribute = tokens.kind(at) == b'#' && tokens.kind(at + 1) == b'[';
            at = if is_attribute { tokens.after(at + 1) } else { at + 1 };
            continue;
        }
        let end = tokens.name_end(at);
        match usage(at..end) {
            Usage::Call => {
                // A leading `::` is a path from the root of all crates, unless it follows `<T>`.
                let is_method = !tokens.starts_name(at)
                    && (tokens.kind_before(at) != PATH || tokens.kind_before(at - 1) == b'>');
                let name = match is_method {
                    true => Name::from_iter([".", tokens.text(end - 1)]),
                    false => tokens.name(at..end),
                };
                let end = tokens.bytes(end - 1).end;
                symbol.references.push(tokens.lines.reference(name, Role::Call, Relation::Used, end));
            }
            Usage::Raise(error, role) => {
                symbol.references.push(tokens.reference(error, role, Relation::Raised))
            }
            Usage::Mention => {}
        }
        at = end;
    }
}

/// Makes one import of those in `found` that differ only in their names, and fills in `members_used`.
pub fn complete_imports(tokens: &Tokens, found: Vec<Import>) -> Vec<Import> {
    let mut imports = Vec::<Import>::new();
    let mut places = FxHashMap::default();
    let mut seen = FxHashSet::default();
    for mut import in found {
        let key = (import.source.clone(), import.alias.clone(), import.is_glob, import.is_reexport);
        let place = *places.entry(key).or_insert(imports.len());
        import.names.retain(|name| seen.insert((place, name.name.clone(), name.alias.clone())));
        match imports.get_mut(place) {
            Some(first) => first.names.append(&mut import.names),
            None => imports.push(import),
        }
    }
    record_members(tokens, &mut imports);
    imports
}

fn record_members(tokens: &Tokens, imports: &mut [Import]) {
    let mut owners = FxHashMap::<Name, usize>::default();
    // For the first part of each local name, the most parts that any has: `import a.b.c` binds three.
    let mut most_parts = FxHashMap::<Name, usize>::default();
    for (place, import) in imports.iter().enumerate() {
        for local in import.alias.as_deref().into_iter().chain(import.names.iter().map(|name| name.local())) {
            owners.entry(local.into()).or_insert(place);
            let parts = most_parts.entry(local.split('.').next().unwrap_or(local).into()).or_default();
            *parts = local.split('.').count().max(*parts);
        }
    }
    let is_rust = tokens.language == Language::Rust;
    let separator = if is_rust { PATH } else { b'.' };
    let mut seen = FxHashSet::default();
    for at in tokens.all().filter(|&at| tokens.kind(at + 1) == separator && tokens.starts_name(at)) {
        let Some(&most) = most_parts.get(tokens.text(at)) else { continue };
        let name_end = tokens.name_end(at);
        let end =
            (at + 1..name_end).step_by(2).find(|&dot| tokens.kind(dot) != separator).unwrap_or(name_end);
        let mut local_ends = (0..most.min((end - at) / 2)).rev().map(|extra| at + 1 + 2 * extra);
        let owner = |local_end| Some((*owners.get(&tokens.name(at..local_end))?, local_end));
        let Some((place, local_end)) = local_ends.find_map(owner) else { continue };
        // A Rust path can pass through more modules before it reaches an item.
        let member = tokens.name(at..if is_rust { end } else { local_end + 2 });
        if seen.insert(member.clone()) {
            imports[place].members_used.push(member);
        }
    }
}

/// Whether `name` starts with a capital letter.
pub fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}
