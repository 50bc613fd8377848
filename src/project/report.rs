//! Each result as text, written once for the CLI, Pi and MCP. Lists are cut; the JSON is whole.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    CleanResult, InitResult, OutlineResult, OutlineSymbol, PairResult, PatchResult, StatusResult,
    ValidateResult, ViewResult, unparsed::UnparsedLanguage,
};
use crate::{
    llm::Usage,
    model::Skip,
    publish::Mirrored,
    sync::Discrepancy,
    text::{self, count, quote},
};

const EXAMPLES: usize = 3;
const MAX_LISTED: usize = 10;
const MAX_DISCREPANCIES: usize = 50;
const MAX_OUTLINE_CHARS: usize = 24_000;

/// A result that can also be read as text.
pub trait Report: Serialize {
    /// The result for people and agents, without a final newline.
    fn text(&self) -> String;

    /// A few lines that stand for the text, where its first ones would not.
    fn summary(&self) -> Option<String> {
        None
    }

    /// Whether nothing was found wrong or left undone.
    fn is_success(&self) -> bool {
        true
    }
}

impl Report for InitResult {
    fn text(&self) -> String {
        let mapped = format!("{} in {}", count(self.files, "file"), count(self.directories, "directory"));
        let mut lines = vec![match self.would_write {
            Some(writes) => format!("Dry run: would map {mapped}, and write {}.", count(writes, "map file")),
            None => format!("Mapped {mapped}: {}.", changes(&self.written, &self.removed)),
        }];
        lines.extend(self.unparsed.iter().map(unparsed_line));
        lines.extend(skip_lines(&self.skipped));
        lines.extend(usage_lines(&self.usage, self.would_write.is_some()));
        lines.join("\n")
    }

    fn is_success(&self) -> bool {
        self.would_write.is_some() || self.usage.owed == 0
    }
}

impl Report for PatchResult {
    fn text(&self) -> String {
        let mut lines = vec![format!(
            "Patched (patchMode: {}; {}): {}.",
            name_of(self.patch_mode),
            self.reason,
            changes(&self.written, &self.removed)
        )];
        let written = self.written.iter().map(|file| format!("  wrote {}", quote(file)));
        lines.extend(cut(
            written.chain(self.removed.iter().map(|file| format!("  removed {}", quote(file)))).collect(),
            MAX_LISTED,
        ));
        let skipped = self
            .skipped
            .iter()
            .map(|skip| format!("  nothing to do for {}: {}", quote(&skip.path), skip.reason));
        lines.extend(cut(skipped.collect(), MAX_LISTED));

        lines.extend(usage_lines(&self.usage, false));
        lines.join("\n")
    }

    fn is_success(&self) -> bool {
        self.usage.owed == 0
    }
}

impl Report for ValidateResult {
    fn text(&self) -> String {
        let line = |found: &Discrepancy| {
            format!("[{}] {}: {}", name_of(found.kind), quote(&found.path), found.message)
        };
        let mut lines =
            cut(self.fixed.iter().chain(&self.discrepancies).map(line).collect(), MAX_DISCREPANCIES);
        lines.push(match self.patch_mode {
            _ if !self.ok => format!(
                "{} found. To repair: `project-map validate --fix`.",
                count(self.discrepancies.len(), "discrepancy")
            ),
            Some(size) => format!(
                "repaired affected chain (patchMode: {}): {}.",
                name_of(size),
                changes(&self.written, &self.removed)
            ),
            None => "The maps are up to date.".to_owned(),
        });
        lines.extend(usage_lines(&self.usage, false));
        lines.join("\n")
    }

    fn is_success(&self) -> bool {
        self.ok && self.usage.owed == 0
    }
}

impl Report for CleanResult {
    fn text(&self) -> String {
        let gitignore = if self.changed_gitignore { ", and our line in .gitignore" } else { "" };
        format!("Removed {}{gitignore}.", count(self.removed.len(), "file"))
    }
}

impl Report for StatusResult {
    fn text(&self) -> String {
        let size = format!("{} in {}", count(self.files, "file"), count(self.directories, "directory"));
        let mut lines = vec![match self.stale.len() {
            _ if !self.initialized => format!("No maps yet. `project-map init` would map {size}."),
            0 => format!("Fresh: {size}."),
            stale => format!(
                "Stale: {size}; {} to update with `project-map validate --fix`.",
                count(stale, "map file")
            ),
        }];
        lines.extend(cut(self.stale.iter().map(|file| format!("  {}", quote(file))).collect(), MAX_LISTED));
        if self.dirty > 0 {
            lines.push(format!(
                "Dirty: the summaries of {} predate their outlines.",
                count(self.dirty, "file")
            ));
        }
        if self.owed > 0 {
            lines.push(format!("Owed: {}; `init` with a model writes them.", count(self.owed, "summary")));
        }
        let payload = match self.payload_tokens {
            0 => String::new(),
            tokens => format!("; the block takes up to {tokens} tokens"),
        };
        lines.push(format!("Injection mode: {}{payload}.", name_of(self.prompt_injection_mode)));
        lines.extend(mirror_lines(&self.mirrored));
        lines.extend(self.unparsed.iter().map(unparsed_line));
        lines.extend(skip_lines(&self.skipped));
        lines.join("\n")
    }
}

impl Report for OutlineResult {
    fn text(&self) -> String {
        let mut lines = vec![format!("# {}", quote(&self.file))];
        lines.extend(Some(self.doc.clone()).filter(|doc| !doc.is_empty()));
        lines.extend(self.flaw.map(|flaw| format!("({flaw})")));
        let lost = self.losses.iter().map(|loss| match loss.end_line - loss.line {
            0 => loss.line.to_string(),
            _ => format!("{}-{}", loss.line, loss.end_line),
        });
        let lost = lost.collect::<Vec<_>>().join(", ");
        lines.extend((!lost.is_empty()).then(|| format!("lines not read in full: {lost}")));
        let mut imports: Vec<_> = self.imports.iter().map(|import| import.source.as_str()).collect();
        imports.sort_unstable();
        imports.dedup();
        let is_listed = self.symbols.iter().any(|symbol| symbol.from.is_some());
        let passed_on = self
            .imports
            .iter()
            .filter(|import| import.reexported && !is_listed)
            .flat_map(|import| &import.names);
        for (label, items) in [
            ("imports", imports),
            ("re-exports", passed_on.map(String::as_str).collect()),
            ("headings or keys", self.headings.iter().map(String::as_str).collect()),
        ] {
            lines.extend(
                (!items.is_empty()).then(|| format!("{label}: {}", text::shorten(&items.join(", "), 2000))),
            );
        }
        // A long file gives up its docs and calls before it gives up any symbol.
        let listed = |is_rich| {
            self.symbols.iter().flat_map(|symbol| symbol_lines(symbol, "", is_rich)).collect::<Vec<_>>()
        };
        let fitting = |lines: &[String]| {
            let mut used = 0;
            lines.iter().take_while(|line| (used += line.len() + 1, used <= MAX_OUTLINE_CHARS).1).count()
        };
        let symbols =
            Some(listed(true)).filter(|rich| fitting(rich) == rich.len()).unwrap_or_else(|| listed(false));
        if symbols.is_empty() && lines.len() == 1 {
            lines.push("No symbols: the file is empty, or in a language that is not parsed.".to_owned());
        }
        let room = fitting(&symbols);
        lines.extend(cut(symbols, room));
        lines.join("\n")
    }
}

impl Report for ViewResult {
    fn text(&self) -> String {
        let (files, directories) = (count(self.files, "file"), count(self.directories, "directory"));

        format!("Drew {files} in {directories}. Open this in a browser:\n{}", self.file)
    }
}

impl Report for PairResult {
    fn text(&self) -> String {
        format!("{}\n{}", self.index, self.map)
    }
}

fn symbol_lines(symbol: &OutlineSymbol, indent: &str, is_rich: bool) -> Vec<String> {
    let private = if symbol.exported { "" } else { " (private)" };
    let mut line = match &symbol.from {
        Some(from) => format!("{indent}reexport:{} from {}", symbol.signature, quote(from)),
        None => format!("{indent}{} {}:{}{private}", symbol.line, symbol.kind.label(), symbol.signature),
    };
    for (label, items) in [
        (" — ", std::slice::from_ref(&symbol.doc)),
        (" | calls: ", &symbol.calls),
        (" | raises: ", &symbol.raises),
    ] {
        if is_rich && items.iter().any(|item| !item.is_empty()) {
            line.extend([label, &text::shorten(&items.join(", "), 200)]);
        }
    }
    let indent = format!("{indent}  ");
    [line]
        .into_iter()
        .chain(symbol.members.iter().flat_map(|member| symbol_lines(member, &indent, is_rich)))
        .collect()
}

fn changes(written: &[String], removed: &[String]) -> String {
    match (written.len(), removed.len()) {
        (0, 0) => "nothing written".to_owned(),
        (written, 0) => format!("{} written", count(written, "map file")),
        (written, removed) => format!("{} written, {removed} removed", count(written, "map file")),
    }
}

fn mirror_lines(mirrored: &[Mirrored]) -> Vec<String> {
    grouped("Pairs placed under .pi-map/:", mirrored.iter().map(|entry| (entry.reason, entry.path.as_str())))
}

fn unparsed_line(UnparsedLanguage { language, files, percent }: &UnparsedLanguage) -> String {
    let files = count(*files, "file");
    format!(
        "Not parsed: {language}, {percent}% of the code ({files}). It is searched, but has no symbols, imports or callers."
    )
}

fn skip_lines(skipped: &[Skip]) -> Vec<String> {
    grouped(
        "Left out or not read in full:",
        skipped.iter().map(|skip| (skip.reason.as_str(), skip.path.as_str())),
    )
}

/// A line for each reason, with a few of its paths.
fn grouped<'a>(heading: &str, entries: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    entries.for_each(|(reason, path)| groups.entry(reason).or_default().push(path));
    let line = |(reason, paths): (&&str, &Vec<&str>)| {
        let examples: Vec<_> = paths.iter().take(EXAMPLES).map(|path| quote(path)).collect();
        let more = if paths.len() > EXAMPLES {
            format!(" and {} more", paths.len() - EXAMPLES)
        } else {
            String::new()
        };
        format!("  {}{more} ({reason})", examples.join(", "))
    };
    (!groups.is_empty()).then(|| heading.to_owned()).into_iter().chain(groups.iter().map(line)).collect()
}

fn usage_lines(usage: &Usage, is_estimate: bool) -> Vec<String> {
    let verb = if is_estimate { "would take" } else { "took" };
    let spent = format!(
        "Summaries {verb} {} and {} tokens ({} in, {} out).",
        count(usage.calls, "call"),
        usage.tokens(),
        usage.input_tokens,
        usage.output_tokens
    );
    (usage.calls > 0).then_some(spent).into_iter().chain(usage.notice.clone()).collect()
}

fn cut(mut lines: Vec<String>, most: usize) -> Vec<String> {
    let rest = lines.split_off(lines.len().min(most)).len();
    lines.extend((rest > 0).then(|| format!("… and {rest} more; --json lists all")));
    lines
}

/// A plain enum's name in JSON.
fn name_of(value: impl Serialize) -> String {
    serde_json::to_value(value).ok().and_then(|name| name.as_str().map(String::from)).unwrap_or_default()
}
