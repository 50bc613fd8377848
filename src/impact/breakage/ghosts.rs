//! Ghosts: the symbols that a change took away, kept without their text.

use rustc_hash::FxHashSet;

use crate::{
    extract,
    impact::{
        changes::{Changed, Revised},
        result::Change,
    },
    model::{FileFacts, FileId, Flaw, Language, Outline, Symbol, SymbolKind},
    references::{Code, Symbols, dotted, is_universal},
    snapshot::Snapshot,
};

/// Something that other files could use, and no longer can.
pub(super) struct Ghost {
    /// The position of its file among the revised ones.
    pub revised: usize,
    pub owner: String,
    pub symbol: Symbol,
    pub change: Change,
    pub new_name: Option<String>,
    /// Whether its file still has the name, but no longer exports it.
    pub is_withdrawn: bool,
    /// Whether its type still inherits the name, so that its uses now reach something else.
    pub was_override: bool,
    /// Whether it may still be there, in lines that could not be read.
    pub is_unread: bool,
}

/// What the `revised` files no longer define, export or pass on, in the order of those files.
pub(super) fn ghosts(
    snapshot: &Snapshot,
    code: &Code,
    revised: &[Revised],
    changes: &[Changed],
) -> Vec<Ghost> {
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
                && entry.symbol.kind != SymbolKind::Route
                && !(is_shell && entry.symbol.kind.is_value())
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
                    was_override: was_override(&old, index, text),
                    is_unread: change != Change::Renamed && is_unread(&entry.name),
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
        for name in passed_on.filter(is_gone).filter(|name| *name != "default") {
            let symbol =
                Symbol { name: name.into(), kind: SymbolKind::Variable, exported: true, ..Symbol::default() };
            ghosts.push(Ghost {
                revised: position,
                owner: String::new(),
                symbol,
                change: Change::Removed,
                new_name: None,
                is_withdrawn: is_withdrawn(name),
                was_override: false,
                is_unread: is_unread(name),
            });
        }
    }
    // To remove an override is to ask for what it hid. One that went with its base leaves its uses to that.
    let lost: FxHashSet<_> =
        ghosts.iter().filter(|it| !it.was_override).map(|it| it.symbol.name.clone()).collect();
    ghosts.retain(|it| !it.was_override || it.change == Change::Renamed && !lost.contains(&it.symbol.name));
    ghosts
}

/// `facts` with `ghosts` among its symbols.
pub(super) fn with_ghosts(facts: FileFacts, ghosts: &[Ghost]) -> FileFacts {
    let mut outline: Outline = facts.outline.unpack();
    for Ghost { owner, symbol, .. } in ghosts
        .iter()
        .filter(|it| !it.is_withdrawn || !facts.definitions.iter().any(|own| own.name == it.symbol.name))
    {
        match holder(&mut outline.symbols, owner) {
            Some(holder) => holder.members.push(symbol.clone()),
            None => {
                outline.symbols.push(Symbol { name: dotted(owner, &symbol.name).into(), ..symbol.clone() })
            }
        }
    }
    extract::with_outline(facts, &outline)
}

/// The one among `symbols` and their members whose dotted name is `owner`.
fn holder<'s>(symbols: &'s mut [Symbol], owner: &str) -> Option<&'s mut Symbol> {
    symbols.iter_mut().find_map(|symbol| match owner.strip_prefix(symbol.name.as_str())? {
        "" => Some(symbol),
        inner => holder(&mut symbol.members, inner.strip_prefix('.')?),
    })
}

/// Whether the symbol at `index` of `text` stood in for a member that its type still inherits or derives.
fn was_override(symbols: &Symbols, index: usize, text: &str) -> bool {
    let entry = &symbols.list[index];
    if entry.owner.is_empty() || entry.symbol.kind.is_type() {
        return false;
    }
    let line_above = entry.symbol.line.saturating_sub(1);
    let lines: Vec<_> = text.lines().take(entry.symbol.end_line as usize).collect();
    let (above, own) = lines.split_at((line_above as usize).min(lines.len()));
    // The line above may hold its annotation, unless that line is another member's.
    let is_its = symbols.around(line_above).is_none_or(|other| other == index || Some(other) == entry.parent);
    let annotation = above.last().filter(|_| is_its);
    let name = &entry.name;
    let has_any = |line: &str, signs: &[&str]| signs.iter().any(|sign| line.contains(sign));
    // A mark further down belongs to a class in its body.
    let says_so =
        annotation.into_iter().chain(own.first()).any(|line| has_any(line, &["@Override", "override "]))
            || own.iter().any(|line| has_any(line, &[&format!("super().{name}"), &format!("super.{name}")]));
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
