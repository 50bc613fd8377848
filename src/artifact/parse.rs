//! Reads an index or a map back into a [`DirectoryModel`], to check a file on disk. It takes any text, and says
//! what is wrong with it.

use super::{
    Side,
    render::{DASH, NAMES_NOTE, PROTOCOL_HEADING, TOP_FILES_NOTE, item_label},
};
use crate::{
    model::{
        Child, Detail, DirectoryModel, FileEntry, INDEX_FILE, Item, ItemKind, Pair, RankedSymbol, Statement,
        SymbolKind, Workflow,
    },
    text::{path, quote, unquote},
};

/// What one side of a pair says.
#[derive(Debug, Default)]
pub struct Parsed {
    /// The fields that this side carries; the others are empty. Prose is as it stands in the text, so not yet defused.
    pub model: DirectoryModel,
    /// How the text breaks the format, if it does.
    pub damage: Option<&'static str>,
}

/// Parses `text`, which has `\n` line ends, as `side`.
pub fn parse(text: &str, side: Side) -> Parsed {
    let declared = declared_directory(text);
    let mut model = DirectoryModel { dir: declared.clone().unwrap_or_default(), ..DirectoryModel::default() };
    let mut sections = Vec::new();
    for line in text.lines().filter(|line| !matches!(*line, "" | "-")) {
        match (line.strip_prefix("## "), sections.last()) {
            (Some(section), _) => sections.push(section),
            (None, None) => {
                line.strip_prefix("index: ").iter().for_each(|index| model.pair.index = unquote(index))
            }
            (None, Some(section)) => read_line(&mut model, side, section, line),
        }
    }
    sections.retain(|section| *section != PROTOCOL_HEADING);
    let damage = if text.lines().any(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>")) {
        Some("holds merge-conflict markers")
    } else if declared.is_none() {
        Some("has no `dir:` line")
    } else if sections != side.sections() || !text.ends_with('\n') {
        Some("is cut short, or its sections are missing or out of order")
    } else {
        None
    };
    Parsed { model, damage }
}

/// The directory that the `dir:` line near the top of `text` names; `""` for the root.
pub fn declared_directory(text: &str) -> Option<String> {
    let declared = text.lines().take(6).find_map(|line| line.strip_prefix("dir: "))?;
    Some(if declared == "." { String::new() } else { unquote(declared) })
}

/// Whether `text`, found where a file of the pair of `directory` belongs, is ours or what is left of it.
pub fn is_ours(text: &str, directory: &str) -> bool {
    let opening = |title_end| format!("# {}{title_end}\ndir: ", quote(path::display(directory)));
    declared_directory(text).is_some() && text.contains("\n## role\n")
        || ["", " (index)"].iter().any(|title_end| opening(title_end).starts_with(text))
}

fn read_line(model: &mut DirectoryModel, side: Side, section: &str, line: &str) {
    let item = line.strip_prefix("- ");
    let rest = item.and_then(|item| item.strip_prefix("… and ")?.strip_suffix(" more")?.parse().ok());
    match (section, item, rest) {
        ("role", ..) if model.role.is_empty() => model.role = line.to_owned(),
        ("parent", ..) => model.parent = split_links(line).1,
        ("links", ..) => model.pair = split_links(line).1.unwrap_or_default(),
        ("tags", ..) => model.tags.extend(line.split(", ").map(String::from)),
        ("children", Some(item), _) => model.children.push(child(item)),
        ("files", _, Some(omitted)) => model.detail = Detail::TopFiles { omitted },
        ("files", Some(item), _) if side == Side::Index => model.likely.push(file_entry(item)),
        ("files", Some(item), _) => model.files.push(file_entry(item)),
        ("files", ..) if line == NAMES_NOTE => model.detail = Detail::Names,
        ("files", ..) if line == TOP_FILES_NOTE && model.detail == Detail::Full => {
            model.detail = Detail::TopFiles { omitted: 0 }
        }
        ("arch", Some(item), _) => model.arch.push(Statement::Prose(item.to_owned())),
        ("symbols", Some(item), _) => {
            let (name, file) = item.rsplit_once(DASH).unwrap_or((item, ""));
            model.symbols.push(RankedSymbol { name: name.to_owned(), file: unquote(file) });
        }
        ("workflows", Some(item), _) => {
            model.workflows.extend(item.rsplit_once(" -> read: ").map(|(task, route)| Workflow {
                task: task.to_owned(),
                route: route.split(", ").map(unquote).collect(),
            }))
        }
        ("dirty", _, Some(unnamed)) => model.dirty_unnamed = unnamed,
        ("dirty", ..) => model.dirty.push(unquote(item.unwrap_or(line))),
        _ => {}
    }
}

/// What precedes the `index:` and `map:` links that end `line`, and those links.
fn split_links(line: &str) -> (&str, Option<Pair>) {
    let split = line.rsplit_once(" map: ").and_then(|(before, map)| {
        let (before, index) = before.rsplit_once("index: ")?;
        let pair = Pair { index: unquote(index), map: unquote(map) };
        (path::extension(&pair.index) == path::extension(INDEX_FILE)).then(|| (before.trim_end(), Some(pair)))
    });
    split.unwrap_or((line, None))
}

fn child(item: &str) -> Child {
    let (described, pair) = split_links(item);
    let (name, role) = described.split_once(DASH).unwrap_or((described, ""));
    Child { name: unquote(name).trim_end_matches('/').to_owned(), role: role.to_owned(), pair }
}

fn file_entry(line: &str) -> FileEntry {
    let mut fields = line.split(" | ");
    let described = fields.next().unwrap_or_default();
    let (name, purpose) = described.split_once(DASH).unwrap_or((described, ""));
    let mut entry = FileEntry { name: unquote(name), purpose: purpose.to_owned(), ..FileEntry::default() };
    for field in fields {
        match field.strip_prefix("deps: ") {
            Some(deps) => entry.deps.extend(deps.split(", ").map(String::from)),
            None => entry.exports.extend(field.split("; ").map(item)),
        }
    }
    entry
}

fn item(written: &str) -> Item {
    let mut kinds = (SymbolKind::ALL.map(ItemKind::Symbol).into_iter()).chain([
        ItemKind::Call,
        ItemKind::Raise,
        ItemKind::Reexport,
    ]);
    let labelled =
        kinds.find_map(|kind| Some((kind, written.strip_prefix(item_label(kind))?.strip_prefix(':')?)));
    let (kind, text) = labelled.unwrap_or((ItemKind::Unknown, written));
    Item { kind, text: text.to_owned() }
}
