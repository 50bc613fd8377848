//! The steps that every reader's output goes through, so that no reader has to repeat them.

use rustc_hash::FxHashSet;

use super::{MAX_HEADINGS, Parsed};
use crate::{
    model::{Call, Definition, FileFacts, Name, Packed, Symbol},
    text,
};

const MAX_NAME_CHARS: usize = 120;
const MAX_SIGNATURE_CHARS: usize = 200;

/// Bounds and defuses what a reader found.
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
    tidy_calls(&mut parsed.outline.calls);
    parsed.outline.symbols.iter_mut().for_each(tidy_symbol);
    facts.lead = lead(&parsed.outline.symbols, path).map(|symbol| (symbol.name.clone(), symbol.doc.clone()));
}

/// The finished facts.
pub(super) fn pack(parsed: Parsed) -> FileFacts {
    let definitions = parsed.outline.symbols.iter().map(|symbol| Definition {
        name: symbol.name.clone(),
        kind: symbol.kind,
        exported: symbol.exported,
        is_default: symbol.is_default,
        alias_of: symbol.alias_of.clone(),
        size: (length(symbol).ilog2() / 2) as u8,
    });
    FileFacts { definitions: definitions.collect(), outline: Packed::new(&parsed.outline), ..parsed.facts }
}

fn tidy_symbol(symbol: &mut Symbol) {
    tidy_name(&mut symbol.name);
    if !symbol.signature.is_empty() {
        // `; ` separates the items of a map line.
        let signature = text::safe_line(&symbol.signature, MAX_SIGNATURE_CHARS).replace("; ", ", ");
        let gap = if signature.starts_with(char::is_alphabetic) { " " } else { "" };
        symbol.signature = [gap, &signature].concat();
    }
    tidy_calls(&mut symbol.calls);
    symbol.raises.iter_mut().for_each(tidy_name);
    sort_distinct(&mut symbol.raises);
    symbol.members.iter_mut().for_each(tidy_symbol);
}

fn tidy_calls(calls: &mut Vec<Call>) {
    let mut seen = FxHashSet::default();
    calls.retain(|call| !call.name.is_empty() && seen.insert(call.name.clone()));
    calls.iter_mut().for_each(|call| tidy_name(&mut call.name));
}

fn tidy_name(name: &mut Name) {
    // Nearly every name is a word, which only the gate or a marker can change.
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
    let public = || symbols.iter().filter(|symbol| symbol.exported);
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
