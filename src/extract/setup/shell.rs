//! Splits shell text into commands, and judges what they do.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::{language, model::Effect};

/// Stands for a word, or part of one, that is only known when the command runs.
pub(super) const UNKNOWN: char = '$';

/// What deploys, publishes or drops data. It errs on the side of refusing.
const HARMFUL: &[&str] = &[
    r"(?:^|[^a-z])(?:(?:re|un)?deploy|publish|upload|push|drop|dropdb|truncate|flush(?:all|db)?|destroy|wipe|prune)(?:$|[^a-z])",
    r"(?:db|database|ecto|migrate|migrations?|schema)[ :._-]?(?:reset|fresh|refresh|rollback|purge|clean|clear|undo|recreate)",
    r"(?:reset|clean|clear|purge|recreate)[ :._-]?(?:db|database)|fixtures:load|schema:load|delete from|--force-reset",
    r"semantic-release|release-it|goreleaser|(?:gh|cargo|rake|run|yarn|pnpm|make) release|release:perform",
    r" down .*(?:-v|--volumes)|volume rm|git (?:clean|reset)",
    r"(?:^| )(?:rm|rimraf) (?:.* )?(?:/ |/$|~|\S*\.(?:db|sqlite3?)\b|(?:\S*/)?\.?(?:pg)?(?:data|db|storage|uploads)\b)",
    r"(?:^| )(?:sudo|ssh|scp|rsync|kubectl|helm|terraform|pulumi|ansible\S*|vercel|netlify|gh-pages|twine|aws|gcloud|flyctl|heroku)(?: |$)",
];

/// The commands of `text`, each as its words. Quotes are dropped, and so are comments and what is printed.
pub(super) fn commands(text: &str) -> Vec<Vec<String>> {
    pattern!(EXPRESSION = r"\$?\{\{[^}\n]*\}\}|\$\{[^}\n]*\}");
    let text = text.replace("\\\n", " ");
    let text = EXPRESSION.replace_all(&text, "$$");
    let mut commands = Vec::new();
    for line in text.lines() {
        let (mut words, mut word, mut quote) = (Vec::new(), String::new(), None);
        // What is printed into a pipe may be a command.
        let mut end_command = |words: Vec<String>, is_piped: bool| {
            let is_printed = |first: &String| matches!(first.trim_start_matches('@'), "echo" | "printf");
            if words.first().is_some_and(|first| is_piped || !is_printed(first)) {
                commands.push(words);
            }
        };
        for c in line.chars() {
            match c {
                _ if quote == Some(c) => quote = None,
                _ if quote.is_some() => word.push(c),
                '"' | '\'' => quote = Some(c),
                '#' if word.is_empty() => break,
                ' ' | '\t' | '&' | '|' | ';' | '`' => {
                    words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                    if !c.is_whitespace() {
                        end_command(std::mem::take(&mut words), c == '|');
                    }
                }
                _ => word.push(c),
            }
        }
        words.extend((!word.is_empty()).then_some(word));
        end_command(words, false);
    }
    commands
}

/// How far the command of these `words` reaches by itself.
pub(super) fn effect(words: &[String]) -> Effect {
    static PATTERN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("(?-u){}", HARMFUL.join("|"))).expect("the pattern is valid"));
    let line = words.join(" ").to_ascii_lowercase();
    let line = line.trim_start_matches(['@', '-', '+', '(']);
    if PATTERN.is_match(line.as_bytes()) {
        Effect::Harmful
    } else if line.split(' ').any(|word| language::fits(word, "docker docker-compose podman podman-compose"))
    {
        Effect::Container
    } else {
        Effect::Local
    }
}
