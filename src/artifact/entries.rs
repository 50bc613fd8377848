//! A map's file lines, at the richest of the three levels that fits.

use std::{borrow::Cow, sync::LazyLock};

use rustc_hash::FxHashSet;

use super::{Side, render};
use crate::{
    model::{
        Definition, Detail, DirectoryModel, FileEntry, FileFacts, FileId, Import, Item, ItemKind, Statement,
        Symbol, SymbolKind, first_distinct,
    },
    snapshot::Snapshot,
    summarizer::Summaries,
    summary::{Prose, is_filler, main_definitions},
    text::{self, path},
};

/// 4,000 tokens, less room for the note on the level.
const MAP_CHARS: usize = 15_800;
/// The root pair is in every prompt, so its two files together aim at 2,500 tokens, the list of children aside.
const ROOT_PAIR_CHARS: usize = 9700;
const MIN_FILES_CHARS: usize = 600;
const TOP_NAMES: usize = 6;
const MAX_CALLS: usize = 6;
/// `outline` lists the rest.
const MAX_ROUTES: usize = 20;
const MAX_DEPS: usize = 12;

/// Calls that nearly every function makes, and that say nothing about it. A final dot stands for any member.
const EVERYDAY_CALLS: &str = "\
    Err Ok Some String Number Boolean all any append bool cap copy dict enumerate format getattr hasattr int isinstance len list \
    make max min new range require set setattr sorted str string super tuple type vec write zip print println t _ \
    console. Math. Object. Array. JSON. Promise. React. fmt. strings. errors. log. logger. Box.new Vec.new \
    useState useEffect useMemo useCallback useRef useTranslation";

/// Fills in `files` and `detail` of a `model` that is otherwise complete. `ranked` is its files, best first.
pub fn fit_files(
    model: &mut DirectoryModel,
    snapshot: &Snapshot,
    prose: &Prose,
    summaries: &Summaries,
    ranked: &[FileId],
) {
    let mut room = room_for_files(model);
    while room < MIN_FILES_CHARS && shed(model) {
        room = room_for_files(model);
    }
    let entry = |id: FileId, exports, deps| FileEntry {
        name: snapshot.name(id).to_owned(),
        purpose: prose.purpose(id).to_owned(),
        exports,
        deps,
    };
    let with_deps = |id: FileId, exports: fn(&FileFacts) -> Vec<Item>| {
        let file = &snapshot.files[id];
        entry(
            id,
            exports(&file.facts),
            deps(snapshot, id, summaries.file(file).map(|text| text.deps).unwrap_or_default()),
        )
    };
    let fitting = |entries: &mut dyn Iterator<Item = FileEntry>| {
        let mut left = room.max(MIN_FILES_CHARS);
        let fits = |entry: &FileEntry| {
            left.checked_sub(render::file_line(entry).len() + "- \n".len()).map(|rest| left = rest).is_some()
        };
        entries.take_while(fits).collect::<Vec<_>>()
    };

    let names = fitting(&mut ranked.iter().map(|&id| with_deps(id, names)));
    (model.detail, model.files) = if names.len() < ranked.len() {
        let top = fitting(&mut ranked.iter().map(|&id| entry(id, top_names(snapshot, id), Vec::new())));
        (Detail::TopFiles { omitted: ranked.len() - top.len() }, top)
    } else {
        let detailed = |(&id, brief): (&FileId, &FileEntry)| {
            entry(id, full(&snapshot.files[id].facts), brief.deps.clone())
        };
        let full = fitting(&mut ranked.iter().zip(&names).map(detailed));
        if full.len() == ranked.len() { (Detail::Full, full) } else { (Detail::Names, names) }
    };
    model.files.sort_unstable_by(|a, b| a.name.cmp(&b.name));
}

/// Sizes are in bytes, which allows for the higher cost in tokens of other scripts than Latin.
fn room_for_files(model: &mut DirectoryModel) -> usize {
    let used = render::render(model, Side::Map).len();
    if !model.dir.is_empty() {
        return MAP_CHARS.saturating_sub(used);
    }
    let children = std::mem::take(&mut model.children);
    let index = render::render(model, Side::Index).len();
    model.children = children;
    ROOT_PAIR_CHARS.saturating_sub(used + index)
}

/// Drops the least needed line, where long paths or names leave no room for files. False if none is left.
fn shed(model: &mut DirectoryModel) -> bool {
    const KEPT_ARCH_LINES: usize = 10;
    const KEPT_HINTS: usize = 2;
    let arch = &mut model.arch;
    let is_long = arch.len() > KEPT_ARCH_LINES;
    let spare = arch.iter().position(|line| matches!(line, Statement::List { is_spare: true, .. }));
    let last_area = arch.iter().rposition(|line| is_long && matches!(line, Statement::Area { .. }));
    let longest = (0..arch.len()).max_by_key(|&line| arch[line].to_string().len());
    if let Some(line) = spare {
        arch.remove(line);
    } else if !model.symbols.is_empty() {
        model.symbols.clear();
    } else if let Some(line) = last_area.or(longest)
        && (is_long || model.workflows.len() <= KEPT_HINTS)
    {
        arch.remove(line);
    } else {
        return model.workflows.pop().is_some();
    }
    true
}

/// Exported symbols with their signatures, methods, calls and raises. A callee is named once in a file.
fn full(facts: &FileFacts) -> Vec<Item> {
    fn add<'a>(items: &mut Vec<Item>, told: &mut FxHashSet<&'a str>, symbol: &'a Symbol) {
        let text = [symbol.name.as_str(), &symbol.signature].concat();
        items.push(Item { kind: ItemKind::Symbol(symbol.kind), text });
        if symbol.kind == SymbolKind::Route {
            return;
        }
        let is_telling = |name: &&'a str| !name.starts_with('.') && !is_everyday(name) && told.insert(*name);
        let calls =
            symbol.callees().filter(is_telling).take(if symbol.kind.is_value() { 0 } else { MAX_CALLS });
        items.extend(calls.map(|name| item(ItemKind::Call, name)));
        items.extend(symbol.raises().iter().map(|name| item(ItemKind::Raise, name)));
        symbol
            .members
            .iter()
            .filter(|member| member.exported && !member.kind.is_value())
            .for_each(|member| add(items, told, member));
    }
    let (mut items, outline, mut told) = (Vec::new(), facts.outline.unpack(), FxHashSet::default());
    let is_shown = shown(facts);
    let symbols = outline
        .symbols
        .iter()
        .filter(|symbol| is_shown(&symbol.name, symbol.exported, symbol.kind.is_value()));
    symbols.for_each(|symbol| add(&mut items, &mut told, symbol));
    items.extend(reexports(facts));
    with_few_routes(items)
}

fn is_everyday(callee: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| EVERYDAY_CALLS.split_ascii_whitespace().collect());
    NAMES.contains(callee) || callee.find('.').is_some_and(|dot| NAMES.contains(&callee[..=dot]))
}

fn names(facts: &FileFacts) -> Vec<Item> {
    let is_shown = shown(facts);
    let definitions = facts
        .definitions
        .iter()
        .filter(|definition| is_shown(&definition.name, definition.exported, definition.kind.is_value()));
    with_few_routes(definitions.map(name_item).chain(reexports(facts)).collect())
}

/// `items` with a count in place of the routes past [`MAX_ROUTES`].
fn with_few_routes(mut items: Vec<Item>) -> Vec<Item> {
    let (route, mut routes) = (ItemKind::Symbol(SymbolKind::Route), 0_usize);
    items.retain(|item| {
        routes += usize::from(item.kind == route);
        item.kind != route || routes <= MAX_ROUTES
    });
    items.extend((routes > MAX_ROUTES).then(|| item(route, &format!("and {} more", routes - MAX_ROUTES))));
    items
}

fn top_names(snapshot: &Snapshot, id: FileId) -> Vec<Item> {
    let top = main_definitions(snapshot, [id], TOP_NAMES);
    let mut names: Vec<_> = top.iter().map(|(_, definition)| name_item(definition)).collect();
    names.sort_by_cached_key(ToString::to_string);
    names
}

fn name_item(definition: &Definition) -> Item {
    item(ItemKind::Symbol(definition.kind), &definition.name)
}

fn item(kind: ItemKind, text: &str) -> Item {
    Item { kind, text: text.to_owned() }
}

/// Whether a symbol is listed, given whether it is exported and whether it is a value.
/// A program exports nothing, so its functions stand in.
fn shown(facts: &FileFacts) -> impl Fn(&str, bool, bool) -> bool {
    // A default export that is a value has no name, and wraps one of the file's functions.
    let is_named = |name: &str, is_value: bool| name != "default" || !is_value;
    let exports_nothing = facts
        .definitions
        .iter()
        .all(|it| !it.exported || it.kind == SymbolKind::Route || !is_named(&it.name, it.kind.is_value()));
    move |name, is_exported, is_value| {
        is_exported && is_named(name, is_value) || exports_nothing && !is_value && !is_filler(name)
    }
}

fn reexports(facts: &FileFacts) -> impl Iterator<Item = Item> {
    facts.imports.iter().filter(|import| import.is_reexport).flat_map(|import| {
        let all = import.is_glob.then(|| format!("* from {}", import.source));
        let named = import
            .alias
            .iter()
            .map(|alias| alias.as_str())
            .chain(import.names.iter().map(|name| name.local()));
        named.map(Cow::from).chain(all.map(Cow::from)).map(|name| item(ItemKind::Reexport, &item_text(&name)))
    })
}

/// The modules that a file imports, the project's own first, and those that a model adds.
fn deps(snapshot: &Snapshot, id: FileId, written: Vec<String>) -> Vec<String> {
    let imports = snapshot.files[id].facts.imports.iter().enumerate();
    let mut ranked: Vec<_> = imports
        .map(|(position, import)| {
            (snapshot.graph.imported(id, position).next().is_none(), module_name(import))
        })
        .collect();
    ranked.sort_unstable();
    let names = ranked.iter().map(|(_, name)| &**name).chain(written.iter().map(String::as_str));
    let deps = names.map(item_text).filter(|dep| !dep.is_empty());
    first_distinct(deps, MAX_DEPS).into_iter().map(Cow::into_owned).collect()
}

/// An import's source, completed by its first name where the source alone is only dots, as in `from . import models`.
fn module_name(import: &Import) -> Cow<'_, str> {
    let is_dots = path::parent(&import.source).is_empty() && import.source.bytes().all(|byte| byte == b'.');
    match import.names.first() {
        Some(first) if is_dots => [&*import.source, &first.name].concat().into(),
        _ => import.source.as_str().into(),
    }
}

/// Raw repository text as one item of a list.
fn item_text(raw: &str) -> Cow<'_, str> {
    const MAX_CHARS: usize = 100;
    let is_plain =
        raw.len() <= MAX_CHARS && raw.bytes().all(|byte| byte.is_ascii_lowercase() || b"._/".contains(&byte));
    if is_plain { raw.into() } else { text::safe_line(raw, MAX_CHARS).replace([',', ';'], "").into() }
}
