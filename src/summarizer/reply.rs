//! Reads a model's reply: forgiving about its form, strict about what it claims.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{
    item::Item,
    outline::Form,
    summary::{Summary, Workflow},
};
use crate::{
    llm::Reply,
    model::{File, find_file},
    text::path,
};

const MAX_LINE_BYTES: usize = 8000;
/// The marks that models put around a path or a name.
const MARKUP: [char; 6] = [' ', '`', '*', '"', '\'', '\t'];

/// A list marker or heading mark before the id.
static MARKER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:[-*•>]|#+|[0-9]+[.)])[ \t]+").expect("the pattern is valid"));

/// A refusal, a shrug, or the prompt said back.
static NON_ANSWER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"(?i)^(?:(?:n/a|none|null|undefined|unknown|todo|purpose|role)\.?$|<its |its (?:purpose|role), |\[object |",
        r"(?:doc|head|keys|files|folders|declares|imports|routes|methods|fields|private|concepts|arch|symbols): |",
        r"sorry\b|as an ai\b|i(?:['’]m| am) (?:sorry|unable|not able)|i (?:can['’]?t|cannot|won['’]t|do not|don['’]t) )"
    ))
    .expect("the pattern is valid")
});

/// Something in prose that claims to be a file's path or an address.
static PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r" ?`?(?:https?://[^\s`]*[^\s`.,)]|((?:[A-Za-z0-9_.@-]+/)+[A-Za-z0-9_.-]+\.[a-z]{1,5})(?-u:\b))`?",
    )
    .expect("the pattern is valid")
});

/// The summary that `reply` gives for each of `items`, if any. `files` is the project, sorted by path.
pub fn parse(reply: &Reply, items: &[&Item], files: &[File]) -> Vec<Option<Summary>> {
    let mut text = without_thoughts(&reply.text);
    if reply.is_cut_off {
        text = text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines);
    }
    let mut positions: FxHashMap<_, _> =
        items.iter().enumerate().map(|(at, item)| (bare(&item.id), at)).collect();
    positions.extend(items.iter().enumerate().map(|(at, item)| (item.id.as_str(), at)));
    let mut summaries = vec![None; items.len()];
    for line in text.lines() {
        let line = line[..line.floor_char_boundary(MAX_LINE_BYTES)].trim();
        let unmarked = MARKER.find(line).map(|marker| &line[marker.end()..]);
        let answer = [line].into_iter().chain(unmarked).find_map(|line| {
            line.match_indices(':').take(8).find_map(|(colon, _)| {
                let id = &line[..colon];
                Some((*positions.get(id).or_else(|| positions.get(bare(id)))?, &line[colon + 1..]))
            })
        });
        if let Some((at, answer)) = answer.filter(|&(at, _)| summaries[at].is_none()) {
            summaries[at] = summary(answer, items[at], files);
        }
    }
    summaries
}

/// `text` after its reasoning block, if it has one.
pub(super) fn without_thoughts(text: &str) -> &str {
    // Some chat templates open the block themselves, so only its end shows.
    let end = ["</think>\n", "</think>\r", "</thinking>\n"].iter().find_map(|tag| text.split_once(tag));
    match (end, text.trim_start().starts_with("<think")) {
        (Some((_, answer)), _) => answer,
        (None, true) => text.split_once("</think>").map_or("", |(_, answer)| answer),
        (None, false) => text,
    }
}

/// An id without the marks, `./` or final `/` that a model may add or drop.
fn bare(id: &str) -> &str {
    let id = id.trim_matches(MARKUP).trim_end_matches('/');
    id.strip_prefix("./").unwrap_or(id)
}

fn summary(answer: &str, item: &Item, files: &[File]) -> Option<Summary> {
    let mut fields = answer.split(" | ");
    let first = fields.next()?.trim().trim_start_matches("** ").trim_end_matches(',');
    let first = first.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')).unwrap_or(first);
    if NON_ANSWER.is_match(first) || bare(first) == bare(&item.id) {
        return None;
    }
    let mut summary = Summary { text: prose(first, item, files), ..Summary::default() };
    let labels: &[_] =
        if item.form == Form::Listing { &["arch", "symbols", "workflows"] } else { &["concepts", "deps"] };
    for (position, field) in fields.enumerate() {
        let labelled = field.split_once(':').and_then(|(label, value)| {
            let label = label.trim_matches(MARKUP);
            let known = ["concepts", "deps", "arch", "symbols", "workflows"];
            Some((known.into_iter().find(|known| known.eq_ignore_ascii_case(label))?, value))
        });
        let Some((label, value)) = labelled.or(labels.get(position).map(|&label| (label, field))) else {
            continue;
        };
        let value = value.trim();
        match label {
            _ if !labels.contains(&label) || value.starts_with('<') || NON_ANSWER.is_match(value) => {}
            "concepts" => summary.concepts = names(&prose(value, item, files)).collect(),
            // A parser has read every other file's imports.
            "deps" if item.form == Form::Head => {
                summary.deps = names(value).filter(|dep| shows(item, dep)).collect()
            }
            "arch" => summary.arch = prose(value, item, files),
            "symbols" => summary.symbols = names(value).collect(),
            "workflows" => {
                summary.workflows = value.split(';').filter_map(|hint| workflow(hint, item, files)).collect();
            }
            _ => {}
        }
    }
    summary.checked(item.home(), files)
}

fn names(value: &str) -> impl Iterator<Item = String> {
    value
        .split([',', ';'])
        .map(|name| name.trim_end_matches('.').trim_matches(MARKUP).trim_end_matches("()").to_owned())
}

fn workflow(hint: &str, item: &Item, files: &[File]) -> Option<Workflow> {
    let (task, route) = hint.split_once("->").or(hint.split_once('→'))?;
    let read =
        names(route.trim().trim_start_matches("read:")).filter_map(|name| locate(&name, item.home(), files));
    Some(Workflow { task: prose(task, item, files), read: read.collect() })
}

/// `text` without addresses, and without paths that are neither in the project nor in what the model was shown.
fn prose(text: &str, item: &Item, files: &[File]) -> String {
    let kept = PATH.replace_all(text, |found: &regex::Captures| {
        // `React/Next.js` is two names, not a path.
        let is_real = found.get(1).map(|claim| claim.as_str()).is_some_and(|claim| {
            item.text.contains(claim)
                || locate(claim, item.home(), files).is_some()
                || claim.ends_with(".js") && claim.split('/').all(|part| part.starts_with(char::is_uppercase))
        });
        if is_real { found[0].to_owned() } else { String::new() }
    });
    kept.into_owned()
}

/// The project's file that `name` means, seen from `directory` or from the root.
fn locate(name: &str, directory: &str, files: &[File]) -> Option<String> {
    [directory, ""]
        .into_iter()
        .filter_map(|base| path::resolve(base, name))
        .find(|path| find_file(files, path).is_some())
}

/// Whether `name` stands as a whole word in what the model was shown of `item`.
fn shows(item: &Item, name: &str) -> bool {
    let shown = &item.head;
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    !name.is_empty()
        && shown
            .match_indices(name)
            .any(|(at, _)| !shown[..at].ends_with(is_word) && !shown[at + name.len()..].starts_with(is_word))
}
