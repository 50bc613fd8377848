//! An impact as text for an agent: grouped by file, ranked, and plain about what it leaves out.

use rustc_hash::{FxHashMap, FxHashSet};

use super::result::{
    BrokenUse, CallHop, Change, ImpactDefinition, ImpactKind, ImpactResult, Relative, SymbolUse, TOP_LEVEL,
};
use crate::{
    model::Role,
    text::{count, inert, path, quote, shorten},
};

/// Each section gets this many places before any gets more.
const FAIR_SHARE: usize = 3;
/// What may be broken gets the limit over this, besides the other lists.
const MAYBE_BROKEN_DIVISOR: usize = 4;
const MAX_SIGNATURE_CHARS: usize = 70;
const MAX_TARGET_CHARS: usize = 200;

struct Section {
    title: &'static str,
    places: Vec<Place>,
    /// How many it takes in each round, once every section has had its share.
    weight: usize,
    shown: usize,
}

/// A line of a file, or a whole one.
struct Place {
    path: String,
    line: Option<u32>,
    label: String,
}

impl ImpactResult {
    /// The best `limit` places, with a count of the rest.
    pub fn text(&self) -> String {
        let mut sections = self.sections(self.limit);
        sections.retain(|section| !section.places.is_empty());
        share_out(&mut sections, self.limit);
        let is_path = matches!(self.kind, ImpactKind::File | ImpactKind::Directory);
        let title = if is_path { quote(&self.target) } else { inert(&self.target).into() };
        let mut text = format!("# Impact of {}\n", shorten(&title, MAX_TARGET_CHARS));
        for (title, uses, limit) in [
            ("broken", &self.broken, self.limit),
            ("maybe broken", &self.maybe_broken, self.limit.div_ceil(MAYBE_BROKEN_DIVISOR)),
        ] {
            if !uses.is_empty() {
                text += &format!("## {title} ({})\n", uses.len());
                text.extend(broken_lines(uses, limit).iter().map(|line| format!("- {line}\n")));
            }
        }
        text.extend(sections.iter().map(Section::text));
        for path in &self.paths {
            text += &format!("## path of {}\n", count(path.len(), "call"));
            let hop = |it: &CallHop| {
                format!(
                    "- {}:{} {} → {}{}\n",
                    quote(&it.path),
                    it.line,
                    it.from,
                    it.to,
                    if it.by_name_only { " (maybe)" } else { "" }
                )
            };
            text.extend(path.iter().map(hop));
        }
        let total: usize = self.sections(usize::MAX).iter().map(|section| section.places.len()).sum();
        let needed = total.max(self.broken.len()).max(self.maybe_broken.len() * MAYBE_BROKEN_DIVISOR);
        if needed > self.limit {
            text += &format!("Lists are cut; a limit of {needed} shows all.\n");
        }
        text + &self.caveats()
    }

    fn sections(&self, limit: usize) -> Vec<Section> {
        let is_diff = self.kind == ImpactKind::Diff;
        let is_numbered = self.originals() > 1 && self.paths.is_empty() && !is_diff;
        let definitions = self.definitions.iter().enumerate().flat_map(|(position, it)| {
            let number =
                Some(it.part_of.unwrap_or(position)).filter(|_| is_numbered && it.alias_of.is_none());
            let label =
                number.map(|at| format!("[{}] ", at + 1)).unwrap_or_default() + &self.definition_label(it);
            [&it.line]
                .into_iter()
                .chain(&it.other_lines)
                .map(move |&line| place(&it.path, Some(line), label.clone()))
        });
        let used = |it: &SymbolUse| {
            let from = match it.role {
                Role::Import => "import",
                _ => it.from.strip_prefix(TOP_LEVEL).unwrap_or(&it.from),
            };
            let target = match it.definition.map(|at| (at, &self.definitions[at])) {
                Some((at, it)) if is_numbered => {
                    format!("→ [{}]", it.alias_of.or(it.part_of).unwrap_or(at) + 1)
                }
                Some((_, it)) if is_diff => format!("→ {}", it.name),
                _ => String::new(),
            };
            place(&it.path, Some(it.line), format!("{from} {target}").trim().to_owned())
        };
        // An import is no news in a diff, nor where room is short and its file has another use.
        let using: FxHashSet<_> =
            self.references.iter().filter(|it| it.role != Role::Import).map(|it| &it.path).collect();
        let is_news = |it: &&SymbolUse| {
            it.role != Role::Override
                && !(it.role == Role::Import
                    && (is_diff || using.contains(&it.path) && self.references.len() > limit))
        };
        let (by_name, mut certain): (Vec<_>, Vec<_>) =
            self.references.iter().filter(is_news).partition(|it| it.by_name_only);
        let (related, by_name): (Vec<_>, Vec<_>) = by_name.into_iter().partition(|it| it.through.is_some());
        certain.sort_by_key(|it| it.role == Role::Import);
        let relative = |it: &Relative| place(&it.path, Some(it.line), it.name.clone());
        let callees = self.callees.iter().map(|it| {
            place(&it.path, Some(it.line), format!("{}{}", it.name, if it.by_name_only { "?" } else { "" }))
        });
        let listed: FxHashSet<_> = self
            .references
            .iter()
            .map(|it| &it.path)
            .chain(&self.tests)
            .chain(self.broken.iter().map(|it| &it.path))
            .collect();
        let others = self.dependents.iter().filter(|it| !listed.contains(&it.path));
        let dependents = others.map(|it| {
            place(&it.path, None, if it.depth > 1 { format!("(depth {})", it.depth) } else { String::new() })
        });
        vec![
            Section::new(
                if is_diff { "changed" } else { "defined" },
                if is_diff { 6 } else { 2 },
                definitions,
            ),
            Section::new("implemented or overridden by", 3, self.implementations.iter().map(relative)),
            Section::new("extends or overrides", 1, self.bases.iter().map(relative)),
            Section::new("uses", 12, certain.into_iter().map(used)),
            Section::new("uses of its bases and overrides", 4, related.into_iter().map(used)),
            Section::new("possible uses, by name only", 2, by_name.into_iter().map(used)),
            Section::new("calls", 1, callees),
            Section::new(
                if self.references.is_empty() { "dependents" } else { "other dependents" },
                3,
                dependents,
            ),
            Section::new(
                "tests, likeliest first",
                if is_diff { 4 } else { 1 },
                self.tests.iter().map(|it| place(it, None, String::new())),
            ),
            Section::new(
                "mentions in text",
                1,
                self.mentions.iter().map(|it| place(&it.path, Some(it.line), String::new())),
            ),
        ]
    }

    fn definition_label(&self, definition: &ImpactDefinition) -> String {
        let detail = match (definition.change, definition.alias_of) {
            (Some(Change::Edited), _) => String::new(),
            (Some(change), _) => format!(" ({change:?})").to_lowercase(),
            (None, Some(_)) => " (alias)".to_owned(),
            (None, None) => shorten(&definition.signature, MAX_SIGNATURE_CHARS).into_owned(),
        };
        match self.kind {
            ImpactKind::Diff => format!("{}{detail}", definition.name),
            _ => format!("{} {}{detail}", definition.kind.label(), definition.name),
        }
    }

    /// An empty list is never offered as proof that nothing is affected.
    fn caveats(&self) -> String {
        let (is_symbol, is_diff) =
            (self.kind == ImpactKind::Symbol && !self.is_traced, self.kind == ImpactKind::Diff);
        let is_path = matches!(self.kind, ImpactKind::File | ImpactKind::Directory);
        let caveats = [
            (
                is_symbol && self.originals() > 1,
                "Several definitions have this name; ask for path:name to pick one.",
            ),
            (
                is_symbol && self.references.is_empty(),
                "No use was found: it may still be called by a framework, by a computed name or from outside this project.",
            ),
            (
                is_path && self.dependents.is_empty(),
                "No dependent was found: it may still be run directly, or loaded by a computed name.",
            ),
            (
                is_diff && self.broken.is_empty() && self.maybe_broken.is_empty() && self.mentions.is_empty(),
                "No use is left of anything removed or reshaped. Types are not checked.",
            ),
            (self.tests.is_empty() && !self.is_traced, "No test could be traced to it."),
        ];
        let caveats = caveats.into_iter().filter(|(applies, _)| *applies).map(|(_, caveat)| caveat);
        caveats.chain(self.notes.iter().map(String::as_str)).flat_map(|line| [line, "\n"]).collect()
    }

    fn originals(&self) -> usize {
        self.definitions.iter().filter(|it| it.alias_of.is_none() && it.part_of.is_none()).count()
    }
}

/// A line for each symbol of `broken`, which names its share of `limit` places.
pub fn broken_lines(broken: &[BrokenUse], limit: usize) -> Vec<String> {
    let groups: Vec<_> = broken.chunk_by(|a, b| (&a.name, a.change) == (&b.name, b.change)).collect();
    let share = if broken.len() <= limit { limit } else { (limit / groups.len()).max(1) };
    let line = |uses: &&[BrokenUse]| {
        let BrokenUse { name, change, new_name, .. } = &uses[0];
        let name = quote(name);
        let what = match (change, new_name) {
            (Change::Signature, _) => format!("changed the parameters of `{name}`; they no longer fit"),
            (_, Some(new_name)) => format!("renamed `{name}` to `{new_name}`; still used"),
            _ => format!("removed `{name}`; still used"),
        };
        let shown = &uses[..uses.len().min(share)];
        let in_file = |uses: &[BrokenUse]| {
            format!(
                "{}:{}",
                quote(&uses[0].path),
                uses.iter().map(|it| it.line.to_string()).collect::<Vec<_>>().join(",")
            )
        };
        let places: Vec<_> = shown.chunk_by(|a, b| a.path == b.path).map(in_file).collect();
        let rest = if shown.len() < uses.len() {
            format!(" and {} more", uses.len() - shown.len())
        } else {
            String::new()
        };
        format!("{what} at {}{rest}", places.join(", "))
    };
    let mut lines: Vec<_> = groups.iter().take(limit).map(line).collect();
    lines.extend(
        (groups.len() > limit).then(|| format!("… and {}", count(groups.len() - limit, "more name"))),
    );
    lines
}

impl Section {
    fn new(title: &'static str, weight: usize, places: impl Iterator<Item = Place>) -> Self {
        let mut places: Vec<_> = places.collect();
        // A file's places stand together, where its best one does.
        let mut ranks = FxHashMap::default();
        for (rank, place) in places.iter().enumerate() {
            ranks.entry(place.path.clone()).or_insert(rank);
        }
        places.sort_by_key(|place| ranks[&place.path]);
        Self { title, places, weight, shown: 0 }
    }

    fn text<'s>(&'s self) -> String {
        let mut text = format!("## {} ({})\n", self.title, self.places.len());
        for in_file in self.places[..self.shown].chunk_by(|a, b| a.path == b.path) {
            // A member's type is named once, and not at all if the file is named after it.
            let mut known = path::stem(&in_file[0].path);
            let labelled = |places: &'s [Place]| {
                let lines: Vec<_> =
                    places.iter().filter_map(|it| it.line).map(|line| line.to_string()).collect();
                let label = match places[0].label.split_once('.').filter(|(owner, _)| !owner.contains(' ')) {
                    Some((owner, member)) if std::mem::replace(&mut known, owner) == owner => member,
                    _ => &places[0].label,
                };
                format!("{} {label}", lines.join(",")).trim_end().to_owned()
            };
            let groups: Vec<_> = in_file.chunk_by(|a, b| a.label == b.label).map(labelled).collect();
            let colon = if in_file[0].line.is_some() { ":" } else { "" };
            text += &format!("- {}{colon}{}\n", quote(&in_file[0].path), groups.join("; "));
        }
        if self.shown < self.places.len() {
            text += &format!("- … {} more\n", self.places.len() - self.shown);
        }
        text
    }
}

fn place(path: &str, line: Option<u32>, label: String) -> Place {
    Place { path: path.to_owned(), line, label }
}

/// Decides how many places each section shows, of `left` in all.
fn share_out(sections: &mut [Section], mut left: usize) {
    for round in 0.. {
        let before = left;
        for section in sections.iter_mut() {
            let more = (if round < FAIR_SHARE { 1 } else { section.weight })
                .min(section.places.len() - section.shown)
                .min(left);
            section.shown += more;
            left -= more;
        }
        if left == before {
            break;
        }
    }
}
