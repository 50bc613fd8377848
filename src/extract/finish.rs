//! The steps that every reader's output goes through, so that no reader has to repeat them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{MAX_HEADINGS, Parsed, assemble::symbols};
use crate::{
    model::{Definition, FileFacts, Name, Outline, Packed, Reference, Relation, Role, Symbol, SymbolKind},
    text,
};

const MAX_NAME_CHARS: usize = 120;
const MAX_SIGNATURE_CHARS: usize = 200;
/// A file with more losses than this is best read whole.
const MAX_LOSSES: usize = 20;

/// Cuts, redacts and escapes what a reader found, and fills in what follows from it.
pub(super) fn tidy(parsed: &mut Parsed, path: &str, source: &str) {
    let facts = &mut parsed.facts;
    // A notebook's reader counts the lines of its cells, without their outputs.
    if facts.lines == 0 {
        facts.lines = source.lines().count() as u32;
    }
    facts.title = text::safe_line(&facts.title, MAX_NAME_CHARS);
    facts.headings.truncate(MAX_HEADINGS);
    facts.headings.iter_mut().for_each(tidy_name);
    tidy_name(&mut facts.package);
    sort_distinct(&mut facts.uses);
    for import in &mut facts.imports {
        sort_distinct(&mut import.members_used);
        // An address can carry a password or a token.
        if import.source.contains([':', '?']) {
            import.source = text::redact(&import.source).into();
        }
    }
    let outline = &mut parsed.outline;
    outline.losses.dedup();
    outline.losses.truncate(MAX_LOSSES);
    facts.flaw = facts.flaw.or(outline.losses.first().map(|loss| loss.flaw));
    symbols::join_overload_ranges(outline);
    let mut harmless = FxHashSet::default();
    tidy_references(&mut outline.references, &mut harmless);
    outline.for_each_symbol(|symbol| {
        tidy_symbol(symbol);
        tidy_references(&mut symbol.references, &mut harmless);
    });
    facts.lead = lead(&outline.symbols, path).map(|symbol| (symbol.name.clone(), symbol.doc.clone()));
}

/// The finished facts.
pub(super) fn pack(facts: FileFacts, outline: &Outline) -> FileFacts {
    let definitions = outline.symbols.iter().map(|symbol| Definition {
        name: symbol.name.clone(),
        kind: symbol.kind,
        exported: symbol.exported,
        is_default: symbol.is_default,
        alias_of: symbol.alias_of.clone(),
        namespaces: symbol.namespaces.as_slice().into(),
        size: (length(symbol).ilog2() / 2) as u8,
    });
    FileFacts { definitions: definitions.collect(), outline: Packed::new(outline), ..facts }
}

fn tidy_symbol(symbol: &mut Symbol) {
    tidy_name(&mut symbol.name);
    if !symbol.signature.is_empty() {
        // `; ` separates the items of a map line.
        let signature = text::safe_line(&symbol.signature, MAX_SIGNATURE_CHARS).replace("; ", ", ");
        let gap = if signature.starts_with(char::is_alphabetic) || symbol.kind == SymbolKind::Route {
            " "
        } else {
            ""
        };
        symbol.signature = [gap, &signature].concat();
    }
    symbol.namespaces.iter_mut().for_each(tidy_name);
}

/// `harmless` holds the names that have been through [`tidy_name`], which is costly.
fn tidy_references(references: &mut Vec<Reference>, harmless: &mut FxHashSet<Name>) {
    references.retain(|reference| !reference.name.is_empty());
    join_constructions(references);
    references.dedup();
    for Reference { name, .. } in references {
        if !harmless.contains(name) {
            tidy_name(name);
            harmless.insert(name.clone());
        }
    }
}

/// Readers see `throw new Expired()` twice, as a call and as a raised type. It is one reference, and so is a base
/// that a call makes.
fn join_constructions(references: &mut Vec<Reference>) {
    let place = |it: &Reference| (it.line, it.column, it.name.len());
    let types = references.iter().filter(|it| it.role == Role::Type && it.relation != Relation::Used);
    let mut relations: FxHashMap<_, _> = types.map(|it| (place(it), it.relation)).collect();
    if relations.is_empty() {
        return;
    }
    for call in references.iter_mut().filter(|it| it.role == Role::Call) {
        call.relation = relations.remove(&place(call)).unwrap_or(call.relation);
    }
    references.retain(|it| {
        it.role != Role::Type || it.relation == Relation::Used || relations.contains_key(&place(it))
    });
}

fn tidy_name(name: &mut Name) {
    // Nearly every name is a word, which is safe unless it is long, spells a map's marker or looks like a secret.
    let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte));
    if !is_word
        || name.len() > MAX_NAME_CHARS
        || name.contains("PI_MAP")
        || text::redact(name) != name.as_str()
    {
        *name = text::safe_line(name, MAX_NAME_CHARS).replace("; ", " ").replace(", ", " ").into();
    }
}

fn sort_distinct(names: &mut Vec<Name>) {
    names.sort_unstable();
    names.dedup();
}

/// The symbol that a file is about: the one named like it, its default export, or one that fills most of it.
fn lead<'a>(symbols: &'a [Symbol], path: &str) -> Option<&'a Symbol> {
    let letters =
        |name: &str| name.chars().filter(|c| c.is_alphanumeric()).collect::<String>().to_lowercase();
    let stem = letters(text::path::stem(path));
    let public = || symbols.iter().filter(|symbol| symbol.exported && symbol.kind != SymbolKind::Route);
    let total: u32 = public().map(length).sum();
    let is_namesake =
        |symbol: &&Symbol| symbol.name.len().abs_diff(stem.len()) < 5 && letters(&symbol.name) == stem;
    public()
        .filter(is_namesake)
        .min_by_key(|symbol| (symbol.doc.is_empty(), symbol.kind))
        .or_else(|| public().find(|symbol| symbol.is_default))
        .or_else(|| public().find(|symbol| !symbol.kind.is_value() && length(symbol) * 5 > total * 3))
}

fn length(symbol: &Symbol) -> u32 {
    symbol.end_line.saturating_sub(symbol.line) + 1
}
