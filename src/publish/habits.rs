//! How a project runs its tools, as far as the files in its root say.

use std::path::Path;

use crate::{
    disk,
    snapshot::Snapshot,
    text::{self, path},
};

const MAX_FILE_BYTES: u64 = 1 << 20;

/// A way of running a tool that bears on our files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Habit {
    ChecksMarkdown,
    /// Prettier then reads no settings from a folder.
    PrettierWithConfig,
    PrettierByGitignore,
    MarkdownlintWithDots,
    /// Before version 10, ESLint reads no config from a folder, and would lint one.
    OldEslint,
    NewEslint,
    EslintOnMarkdown,
    Eleventy,
    GraftsEverything,
    NamesMirrorToCargo,
}

use Habit::*;

/// How the names of the files that hold commands begin.
const TASKS: &str = "package.json Makefile makefile GNUmakefile justfile Justfile Taskfile. mise.toml tox.ini noxfile.py pyproject.toml";

/// The files that may show a habit, and the test of their text.
type Rule = (Habit, &'static str, fn(&str) -> bool);

#[rustfmt::skip]
const RULES: &[Rule] = &[
    (ChecksMarkdown, TASKS, |text| mentions(text, "prettier markdownlint mdformat rumdl pymarkdown dprint")),
    (PrettierWithConfig, TASKS, |text| runs(text, "prettier", "--config --no-config")),
    (PrettierByGitignore, TASKS, |text| runs(text, "prettier", ".gitignore ./.gitignore")),
    (MarkdownlintWithDots, TASKS, |text| runs(text, "markdownlint", "--dot -d")),
    (OldEslint, "package.json", |text| eslint_version(text).is_some_and(|major| major < 10)),
    (NewEslint, "package.json", |text| eslint_version(text).is_some_and(|major| major >= 10)),
    (EslintOnMarkdown, "eslint.config.", |text| mentions(text, "markdown mdx")),
    (Eleventy, "package.json", |text| mentions(text, "eleventy")),
    (GraftsEverything, "MANIFEST.in", |text| text.lines().any(reaches_everywhere)),
    (NamesMirrorToCargo, "Cargo.toml", |text| mentions(text, ".pi-map")),
];

/// The habits of one project.
#[derive(Clone, Default, Hash)]
pub struct Habits(Vec<Habit>);

impl Habits {
    /// Those of the project at `root`.
    pub fn read(root: &Path, snapshot: &Snapshot) -> Self {
        let mut habits = Vec::new();
        for file in snapshot.files_in(0) {
            let is_for_file = |rule: &&Rule| rule.1.split(' ').any(|start| file.path.starts_with(start));
            let mut rules = RULES.iter().filter(is_for_file).peekable();
            if rules.peek().is_some()
                && let Ok(Some(bytes)) = disk::read(root, &file.path, MAX_FILE_BYTES)
            {
                let text = text::decode(&bytes);
                habits.extend(rules.filter(|(.., shows)| shows(&text)).map(|&(habit, ..)| habit));
            }
        }
        Self(habits)
    }

    pub(super) fn has(&self, habit: Habit) -> bool {
        self.0.contains(&habit)
    }
}

fn mentions(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.contains(word))
}

/// Whether a command in `text` gives `tool` one of the `arguments`.
fn runs(text: &str, tool: &str, arguments: &str) -> bool {
    text.contains(tool)
        && text.replace("\\\"", "'").split(['\n', '"', '&', '|', ';']).any(|command| {
            let mut words = command.split([' ', '\t', '=', '@']).skip_while(|word| path::name(word) != tool);
            words.any(|word| arguments.split(' ').any(|argument| argument == word))
        })
}

fn eslint_version(package: &str) -> Option<u32> {
    package.split("\"eslint\":").skip(1).find_map(|rest| {
        let range = rest.trim_start().trim_start_matches(['"', '^', '~', '>', '=']);
        range.split(['.', '"']).next()?.parse().ok()
    })
}

/// Whether a line of `MANIFEST.in` takes files like ours from every folder.
fn reaches_everywhere(line: &str) -> bool {
    let takes_ours =
        |pattern: &str| ["*", "*.*", "*.md", "*.yaml", "*.html", "*.json", "*.jsonl"].contains(&pattern);
    match &line.split_whitespace().collect::<Vec<_>>()[..] {
        ["graft", "." | "./" | "*"] => true,
        ["global-include", patterns @ ..] | ["recursive-include", "." | "./" | "*", patterns @ ..] => {
            patterns.iter().copied().any(takes_ours)
        }
        ["include", patterns @ ..] => patterns.iter().any(|pattern| {
            pattern.starts_with('*') && pattern.contains('/') && takes_ours(path::name(pattern))
        }),
        _ => false,
    }
}
