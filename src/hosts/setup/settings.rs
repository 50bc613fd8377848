//! Puts our entries into a file of the user's and takes them out, leaving the rest as it is written.

use std::path::Path;

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode, CstToken},
};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::launcher;

/// Something of ours among the user's settings.
pub(super) enum Entry {
    /// A member of a top-level table.
    Member { within: &'static str, name: &'static str, value: Value },
    /// An item of a list in a top-level table. Only for JSON.
    Item { within: &'static str, list: &'static str, value: Value },
    /// A top-level value that the file must have, whoever sets it. Only for JSON.
    Default { name: &'static str, value: Value },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edit {
    Add,
    Remove,
}

/// What is wrong with the file.
type Outcome<T> = Result<T, String>;

/// `text` of `file` after this `edit` of `entries`. Its byte order mark and line ends stay.
pub(super) fn edited(file: &Path, text: &str, entries: &[Entry], edit: Edit) -> Outcome<String> {
    let (mark, body) = text.split_at(if text.starts_with('\u{feff}') { 3 } else { 0 });
    let is_toml = file.extension().is_some_and(|extension| extension == "toml");
    Ok(mark.to_owned()
        + &if is_toml { edit_toml(body, entries, edit) } else { edit_json(body, entries, edit) }?)
}

fn edit_json(text: &str, entries: &[Entry], edit: Edit) -> Outcome<String> {
    let options = ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    };
    let parse = |text: &str| CstRootNode::parse(text, &options).map_err(|error| error.to_string());
    let mut root = parse(text)?;
    if edit == Edit::Add {
        let top = root.object_value_or_create().ok_or("it does not hold an object")?;
        entries.iter().try_for_each(|entry| add_json(&top, entry))?;
    } else {
        while let Some(ours) = entries.iter().find_map(|entry| find_json(&root, entry)) {
            root = parse(&without(&root, &ours))?;
        }
    }
    Ok(root.to_string())
}

fn add_json(top: &CstObject, entry: &Entry) -> Outcome<()> {
    let table = |name: &str| {
        refuse_duplicates(top, name)?;
        top.object_value_or_create(name).ok_or(format!("\"{name}\" is not an object"))
    };
    match entry {
        Entry::Default { name, value } => {
            drop(top.get(name).unwrap_or_else(|| top.append(name, input(value))))
        }
        // One that is there may be the user's own, or have their additions.
        Entry::Member { within, name, value } => match table(within)?.get(name) {
            Some(member) if is_ours(&member) && !has_command(member.value(), value) => {
                member.set_value(input(value))
            }
            Some(_) => {}
            None => drop(table(within)?.append(name, input(value))),
        },
        Entry::Item { within, list, value } => {
            refuse_duplicates(&table(within)?, list)?;
            let items =
                table(within)?.array_value_or_create(list).ok_or(format!("\"{list}\" is not a list"))?;
            match items.elements().iter().find(is_ours).and_then(CstNode::as_object) {
                Some(item) if has_command(Some(item.clone().into()), value) => {}
                Some(item) => drop(item.replace_with(input(value))),
                None => drop(items.append(input(value))),
            }
        }
    }
    Ok(())
}

/// The next node to take out for `entry`: its item, or the whole member if that holds nothing else.
fn find_json(root: &CstRootNode, entry: &Entry) -> Option<CstNode> {
    let (Entry::Member { within, name, .. } | Entry::Item { within, list: name, .. }) = entry else {
        return None;
    };
    let member = root.object_value()?.object_value(within)?.get(name)?;
    let Some(items) = member.array_value() else {
        return member.value().filter(is_ours).map(|_| member.into());
    };
    let item = items.elements().into_iter().find(is_ours)?;
    let is_alone = items.elements().len() == 1 && !items.children().iter().any(CstNode::is_comment);
    Some(if is_alone { member.into() } else { item })
}

/// The text of `root` without `node` and its comma. The library's own removal takes the comments nearby with it.
fn without(root: &CstRootNode, node: &CstNode) -> String {
    let comma_before = || node.previous_siblings().find(CstNode::is_comma)?.as_token();
    node.trailing_comma().or_else(comma_before).into_iter().for_each(CstToken::remove);
    let path = [node.clone()].into_iter().chain(node.ancestors().map(CstNode::from));
    let start: usize = path
        .flat_map(|above| above.previous_siblings().collect::<Vec<_>>())
        .map(|it| it.to_string().len())
        .sum();
    let text = root.to_string();
    let (before, after) = (&text[..start], &text[start + node.to_string().len()..]);
    let indented = before.trim_end_matches([' ', '\t']);
    match after.split_once('\n') {
        Some((rest, below)) if indented.ends_with('\n') && rest.trim().is_empty() => {
            [indented, below].concat()
        }
        _ => [before, after].concat(),
    }
}

/// Of two members of one name, the agent would read the last and we would write to the first.
fn refuse_duplicates(object: &CstObject, name: &str) -> Outcome<()> {
    let is_named = |member: &&CstObjectProp| member.decoded_name().is_some_and(|other| other == name);
    if object.properties().iter().filter(is_named).count() > 1 {
        return Err(format!("\"{name}\" is there twice"));
    }
    Ok(())
}

fn is_ours(node: &impl ToString) -> bool {
    node.to_string().contains(launcher::NAME)
}

fn has_command(node: Option<CstNode>, wanted: &Value) -> bool {
    let found = node.and_then(|node| node.to_serde_value());
    found.is_some_and(|found| ["command", "args"].iter().all(|key| found[key] == wanted[key]))
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(flag) => CstInputValue::Bool(*flag),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.iter().map(|(name, value)| (name.clone(), input(value))).collect())
        }
    }
}

fn edit_toml(text: &str, entries: &[Entry], edit: Edit) -> Outcome<String> {
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        // The error's own text would quote the line, which may hold an API key.
        let line = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
        format!("{} on line {}", error.message(), line + 1)
    })?;
    let before = document.to_string();
    for entry in entries {
        let Entry::Member { within, name, value } = entry else { continue };
        match edit {
            Edit::Add => add_toml(&mut document, within, name, value)
                .ok_or(format!("`{within}` is not a table of tables"))?,
            Edit::Remove => remove_toml(&mut document, within, name),
        }
    }
    // toml_edit writes `\n` alone.
    Ok(match document.to_string() {
        after if after == before => text.to_owned(),
        after if text.matches("\r\n").count() * 2 > text.matches('\n').count() => {
            after.replace("\r\n", "\n").replace('\n', "\r\n")
        }
        after => after,
    })
}

fn add_toml(document: &mut DocumentMut, within: &str, name: &str, value: &Value) -> Option<()> {
    let parent = document.entry(within).or_insert_with(|| {
        let mut unwritten = Table::new();
        unwritten.set_implicit(true);
        unwritten.into()
    });
    let parent = parent.as_table_like_mut()?;
    if !parent.contains_key(name) {
        parent.insert(name, toml_edit::table());
    }
    let table = parent.get_mut(name)?.as_table_like_mut()?;
    for (key, wanted) in value.as_object()? {
        let found = table.get(key).map(|item| (item.as_bool(), item.as_str()));
        if found != Some((wanted.as_bool(), wanted.as_str())) {
            table.insert(
                key,
                wanted.as_bool().map(toml_edit::value).or(wanted.as_str().map(toml_edit::value))?,
            );
        }
    }
    Some(())
}

fn remove_toml(document: &mut DocumentMut, within: &str, name: &str) {
    let removed =
        document.get_mut(within).and_then(Item::as_table_like_mut).and_then(|table| table.remove(name));
    // The comments above a table belong to it for toml_edit, but they are the user's.
    let above = removed.as_ref().and_then(|item| item.as_table()?.decor().prefix()?.as_str());
    if let Some(comments) = above.filter(|above| above.contains('#')) {
        document.set_trailing([document.trailing().as_str().unwrap_or_default(), comments].concat());
    }
}
