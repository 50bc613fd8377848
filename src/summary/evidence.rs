//! What a folder's files are found to do, in words: "20+ HTTP routes for documents and collections".

use std::cmp::Reverse;

use super::{is_vague, join_words, rank::code_lines, share::Share};
use crate::{
    graph::{FolderId, step},
    language::{self, fits},
    model::{File, FileId, FileKind, Finding, SymbolKind, distinct},
    snapshot::Snapshot,
    stack::Duty,
    text::{self, path},
};

/// A folder with this many of its lines in files of one duty is for that.
const MAIN_DUTY: Share = Share(2, 5);
/// With fewer, a duty is not worth naming.
const SIDE_DUTY: Share = Share(1, 12);
const DUTIES_NAMED: usize = 3;
const MIGRATION_LINES: usize = 20;
const NAMED: usize = 3;
/// Names are looked for in this many of the most used files, so that few files' facts are read.
const FILES_READ: usize = 5;
/// Words of a route or a file's name that say nothing of its subject.
const GENERIC_WORDS: &str = "api v1 v2 v3 rest route routes router routers routing url urls controller controllers resource \
    handler handlers view views endpoint endpoints server app http page application abstract";

/// The files that have one duty, with what was found in each.
pub(super) struct Evidence(pub Vec<(FileId, Finding)>);

impl Evidence {
    /// That for `duty` in and below `id`.
    pub fn of(snapshot: &Snapshot, id: FolderId, duty: Duty) -> Self {
        let found = |file: FileId| {
            Some((file, *findings(&snapshot.files[file]).iter().find(|it| it.sign.row().duty == duty)?))
        };
        Self(snapshot.folders[id].subtree_files.clone().filter_map(found).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|(_, found)| usize::from(found.count)).sum()
    }

    /// How many there are of the commonest sort: "3 jobs", "40+ Django models".
    pub fn amount(&self) -> String {
        let mut signs: Vec<_> =
            self.0.iter().map(|(_, found)| (found.sign.row().noun, usize::from(found.count))).collect();
        signs.sort_unstable();
        let sums =
            signs.chunk_by(|a, b| a.0 == b.0).map(|run| (run.iter().map(|it| it.1).sum::<usize>(), run[0].0));
        let (count, noun) = sums.max().unwrap_or_default();
        rounded(count, noun)
    }

    /// The amount, and what the main ones are called or are for.
    pub fn phrase(&self, snapshot: &Snapshot) -> String {
        let duty = self.0.first().map(|(_, found)| found.sign.row().duty);
        let (joint, mut names) = match duty {
            Some(Duty::Route | Duty::Handler) => (" for ", self.subjects(snapshot)),
            Some(Duty::Model) => (": ", self.models(snapshot)),
            Some(Duty::Component | Duty::Job | Duty::Command | Duty::Page) if self.0.len() > 1 => {
                (": ", self.file_names(snapshot))
            }
            _ => ("", Vec::new()),
        };
        names = distinct(names);
        let has_more = names.len() > NAMED || duty == Some(Duty::Model) && self.count() > names.len();
        names.truncate(NAMED);
        names.sort_unstable();
        if names.is_empty() {
            return self.amount();
        }
        names.extend(has_more.then(|| "more".to_owned()));
        [&self.amount(), joint, &join_words(&names)].concat()
    }

    /// Its files, the weightiest first.
    pub fn ranked(&self, snapshot: &Snapshot) -> Vec<FileId> {
        let weight = |&(file, found): &(FileId, Finding)| {
            step(found.count.into()) * 2
                + snapshot.graph.importance[file]
                + step(code_lines(&snapshot.files[file]))
        };
        let mut files: Vec<_> = self.0.iter().map(|it| (Reverse(weight(it)), it.0)).collect();
        files.sort_unstable();
        files.into_iter().map(|(_, file)| file).collect()
    }

    fn models(&self, snapshot: &Snapshot) -> Vec<String> {
        let mut names = Vec::new();
        for file in self.ranked(snapshot).into_iter().take(FILES_READ) {
            let users = snapshot.graph.name_users(file);
            names.extend(
                snapshot.files[file].facts.models.iter().map(|name| (Reverse(step(users.of(name))), name)),
            );
        }
        names.sort_by_key(|&(users, _)| users);
        names.into_iter().map(|(_, name)| name.to_string()).collect()
    }

    fn file_names(&self, snapshot: &Snapshot) -> Vec<String> {
        let name = |file: FileId| {
            let file = &snapshot.files[file].path;
            let stem = path::stem(file);
            let is_nameless =
                language::is_named_for_directory(file) || stem.starts_with('+') || fits(stem, "page route");
            text::safe_line(if is_nameless { path::name(path::parent(file)) } else { stem }, 40)
        };
        self.ranked(snapshot)
            .into_iter()
            .take(FILES_READ)
            .map(name)
            .filter(|name| name.starts_with(char::is_alphabetic) && !fits(name, "base* application_*"))
            .collect()
    }

    /// What the routes are about: going by their files' names if there are many, and else by their paths.
    fn subjects(&self, snapshot: &Snapshot) -> Vec<String> {
        let is_telling = |word: &String| {
            word.len() > 2
                && word.starts_with(char::is_alphabetic)
                && !fits(word, GENERIC_WORDS)
                && !is_vague(word)
        };
        if self.0.len() >= NAMED {
            let subject = |name: String| {
                text::split_words(&name).into_iter().filter(is_telling).collect::<Vec<_>>().join(" ")
            };
            return self
                .file_names(snapshot)
                .into_iter()
                .map(subject)
                .filter(|subject| !subject.is_empty())
                .collect();
        }
        let definitions = self.0.iter().flat_map(|&(file, _)| &snapshot.files[file].facts.definitions);
        let routes =
            definitions.filter(|it| it.kind == SymbolKind::Route).filter_map(|it| it.name.split_once(' '));
        let is_word = |part: &String| part.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        let mut words: Vec<_> = routes
            .filter_map(|(_, route)| {
                route.split(['/', '.']).map(String::from).filter(is_word).find(is_telling)
            })
            .collect();
        words.sort_unstable();
        let mut counted: Vec<_> =
            words.chunk_by(|a, b| a == b).map(|run| (Reverse(step(run.len())), run[0].clone())).collect();
        counted.sort_unstable();
        counted.into_iter().map(|(_, word)| word).collect()
    }
}

/// The role of `id`, if much of it has a known duty.
pub(super) fn role(snapshot: &Snapshot, id: FolderId) -> Option<String> {
    let (mut total, mut lines) = (0, [0; Duty::ALL.len()]);
    for file in snapshot.subtree_files(id) {
        let findings = findings(file);
        let own = match findings.first().map(|found| found.sign.row().duty) {
            // They pile up, and are seldom read.
            Some(Duty::Migration) => code_lines(file).min(MIGRATION_LINES),
            duty if duty.is_some() || file.kind == FileKind::Source => code_lines(file),
            _ => 0,
        };
        total += own;
        // Only its first duty counts: a page is a component too, and routes are often beside their handlers.
        if let Some(found) = findings.first() {
            lines[found.sign.row().duty as usize] += own;
        }
    }
    let share = |share: Share| {
        Duty::ALL.into_iter().filter(move |&it| total > 0 && share.is_reached(lines[it as usize], total))
    };
    let main = share(MAIN_DUTY).next();
    let all = share(SIDE_DUTY).map(|duty| (duty, Evidence::of(snapshot, id, duty)));
    let telling = all
        .filter(|(duty, evidence)| Some(*duty) == main || evidence.count() >= NAMED && *duty != Duty::Schema);
    let named: Vec<_> = telling.map(|(_, evidence)| evidence).take(DUTIES_NAMED).collect();
    match (main, &named[..]) {
        (Some(_), [only]) => Some(only.phrase(snapshot) + "."),
        (_, []) => None,
        (main, _) => {
            let amounts: Vec<_> = named.iter().map(Evidence::amount).collect();
            Some(format!("{}{}.", if main.is_some() { "" } else { "Includes " }, join_words(&amounts)))
        }
    }
}

/// The purpose of `file`, if it defines routes or several models.
pub(super) fn purpose(snapshot: &Snapshot, file: FileId) -> Option<String> {
    let is_telling = |found: &&Finding| match found.sign.row().duty {
        Duty::Route => true,
        Duty::Model => found.count > 1,
        _ => false,
    };
    let found = findings(&snapshot.files[file]).iter().find(is_telling)?;
    Some(Evidence(vec![(file, *found)]).phrase(snapshot) + ".")
}

/// A count that an ordinary edit leaves alone: exact below ten, and then 10+, 20+, 50+, 100+ and so on.
pub(super) fn rounded(count: usize, noun: &str) -> String {
    let unit = 10_usize.pow(count.max(1).ilog10());
    let floor = [5, 2, 1].into_iter().map(|factor| factor * unit).find(|&floor| floor <= count);
    match floor.filter(|_| unit > 1) {
        Some(floor) => text::count(floor, noun).replacen(' ', "+ ", 1),
        None => text::count(count, noun),
    }
}

/// What was found in `file`, if it is the project's own. A tool may write what defines data.
fn findings(file: &File) -> &[Finding] {
    let is_data = |found: &Finding| matches!(found.sign.row().duty, Duty::Migration | Duty::Model);
    let is_own = file.kind <= FileKind::Config
        || file.kind == FileKind::Generated && file.facts.findings.iter().all(is_data);
    if is_own { &file.facts.findings } else { &[] }
}
