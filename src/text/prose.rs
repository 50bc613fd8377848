//! Picks the sentence worth keeping out of a comment or a paragraph.

use std::{borrow::Cow, sync::LazyLock};

use regex::{Regex, bytes};

const MAX_SENTENCE_CHARS: usize = 160;
const MAX_COMMENT_BYTES: usize = 4000;

/// Paragraphs that are about the licence or the author rather than the code, or that nobody wrote.
/// Each pattern is a phrase of a notice: single words such as "permission" are the subject of much code.
static LEGAL: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(concat!(
        r"(?i-u)copyright\b.{0,40}(?:\d{4}|\(c\)|authors|contributors|inc\b|llc)|^copyright(?:ed)? *(?:[^a-z ]|(?-i:[A-Z])|by |the |and licen|$)|",
        r"\(c\) ?\d{4}|all rights reserved|spdx-[a-z-]+:|licen[cs]ed (?:under|as desc|to .{0,60}(?:under|agreement))|",
        r"under the .{0,40}licen[cs]e|^(?:the )?(?:mit|bsd|isc|apache|gnu)\b.{0,30}licen[cs]e|",
        r"permission is hereby|permission to use, copy|is free software[;:,.]|is free software (?:distributed|licensed|and|under)|free software foundation|",
        r"redistributions? (?:and use|of source|in binary)|without (?:any )?warrant(?:y|ies)(?:[;,.]| of | or )|\bas is.? basis|",
        r"is provided .{0,60}(?:[^a-z ]as is|(?-i:AS IS))|governed by .{0,60}licen[cs]e|(?-i:LICEN[CS]E)\S* file|(?:see|found in) the licen[cs]e file|",
        r"copy of the (?:gnu|licen)|this (?:file|source code form) is (?:part of|subject to)|the author of this software|",
        r"apache\.org/licenses|above copyright|^licen[cs]e *(?:[^a-z ]|$|(?-i:[A-Z]{3}|Apache)|\S+ *$)|",
        r"^(?:authors?|created|written|maintainers?)(?::| on \S*\d| on \w+ \w* ?\d| by (?:(?-i:[^a-z ])\S* +(?-i:[^a-z])|\S+ *$|.{0,40}(?:\d\d|@)))|",
        r"(?-i:DO NOT EDIT)|do not (?:edit|modify)(?: *$|[^a-z ]| -| this (?:file|code)| (?:it )?(?:by hand|manually|directly))|generated.{0,80}do not edit|",
        // What a project generator leaves in place of a description.
        r"^a description of this package|^description for |^a new (?:flutter|dart) |^demo project for spring boot|^add your description here|",
        r"^these are supported funding|^the swift-tools-version|^this is the readme|^a starting point for dart|^nest framework typescript starter"
    ))
    .expect("the pattern is valid")
});

/// A line that is typed at a shell.
static COMMAND: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(r"(?-u)^(?:Usage: |\$ |\./)|\b(?:python3?|node|ruby|php|bash|sh|perl) (?:-m )?[\w./-]+\.(?:py|m?js|rb|php|sh|pl)\b")
        .expect("the pattern is valid")
});

/// How a description opens and a notice does not, so that code about licences keeps its docs.
static DESCRIPTION: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(concat!(
        r"(?-u)^(?:\w+ )?(?i:(?:add|build|check|collect|create|detect|extract|fetch|find|format|get|insert|list|load|parse|",
        r"print|read|remove|render|report|return|set|show|strip|test|update|validate|warn|write)s?|verif(?:y|ies)|",
        r"matches|whether|true if) "
    ))
    .expect("the pattern is valid")
});

/// A commented-out assignment of a string, which would show the value.
static ASSIGNMENT: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(concat!(
        r#"(?-u)^(?:[a-z]+ ){0,4}(?:[\w<>\[\]*]+ )?[\w$@*.\[\]"'-]+(?: ?: ?[\w&\[\]<>' |.]+| [\w\[\]]+)? ?(?::?=|<-) ?"#,
        r#"[\w.:(\[{@]*["'`].*["'`][)\]};,]*(?: +(?:#|//).*)?$|^(?:export )?[A-Z][A-Z\d_]+(?:: \w+)? ?= ?\S+$"#
    ))
    .expect("the pattern is valid")
});

/// Lines addressed to a tool.
static DIRECTIVE: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(concat!(
        r"(?i-u)^(?:eslint|tslint|jshint|jslint|biome-|oxlint|deno-lint|prettier-|istanbul |[cv]8 ignore|globals? [\w$]+ *(?:[,:]|$)|(?-i:globals?(?: [A-Z]\w*)+$)|",
        r"pylint:|flake8|noqa|ruff:|mypy:|pyright:|type: |isort:|fmt: ?o|pragma|-\*-|vim?:|(?:en)?coding[:=]|go:[a-z]|\+build|nolint|lint:|",
        r"rubocop:|frozen_string_literal|typed: |shellcheck|swiftlint|swift-tools-version|clang-format|phpcs:|<reference|<amd|(?:end)?region\b|mark: |",
        r"stylelint-|coverage:|ignore_for_file|dart format |\[(?:start|end) \w+\]|! */|!(?:env|[a-z]*sh|perl|python|ruby|node)\d*\b|\$id|(?:\.\. )|https?://\S+$|[\w./+-]+\.[a-z]{1,5}$)"
    ))
    .expect("the pattern is valid")
});

/// Lines that open a reminder, front matter or commented-out code, all of which run to the paragraph's end.
static ASIDE: LazyLock<bytes::Regex> = LazyLock::new(|| {
    bytes::Regex::new(concat!(
        r"(?-u)^(?:(?i:todo|fixme|xxx)\b|HACK\b|title: |[a-z][^{]*[()=][^{]*\{$|[a-z][\w.]*\(.*\);$|",
        r#"(?:const|let|var) [\w$]+ = |import .*(?:["'];?|;)$|from [\w.]+ import |def \w+\(.*:$|include [<"]|[\w.]+ = .*[;)]$)"#
    ))
    .expect("the pattern is valid")
});

/// What ends a sentence that has no full stop, when it opens the next line.
const INTERRUPTIONS: [&str; 8] =
    ["TODO", "FIXME", "Created by ", "Author:", "Copyright ", "eslint-", "stylelint-", "pylint:"];

/// Inline markup whose one matching group is the text to keep.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        r"!\[[^\]]*\]\([^)]*\)|\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])|\[`([^\]]*)`\]|\{@[a-z]+ +#?([^}]*)\}|",
        r#":[a-z:]+:`~?([^`<]*)[^`]*`|`([^`<]+) <[^`]*>`_+|<(?:see|paramref|typeparamref) [a-z]+="([^"]*)" ?/>|"#,
        r"</?(?:summary|p|para|code|c|tt|em|b|i|strong|br|a|remarks|inheritdoc)(?: [^>]*)?/?>|\*\*|`"
    ))
    .expect("the pattern is valid")
});

/// The first sentence that describes something, from a raw comment (markers and all) or plain text.
/// Licence text, tool directives, reminders, code, bare links, rules and doc tags give `""`.
pub fn first_sentence(comment: &str) -> String {
    let comment = &comment[..comment.floor_char_boundary(MAX_COMMENT_BYTES)];
    let mut paragraph = String::new();
    let mut in_tag = false;
    for line in comment.lines().map(strip_markers).chain([""]) {
        let line = strip_lead_tag(line);
        let is_tag = line.starts_with('@')
            || line.starts_with(":param")
            || line.starts_with("<param")
            || line.contains(['=', '<']) && ASSIGNMENT.is_match(line.as_bytes())
            || match paragraph.is_empty() {
                true => !in_tag && ASIDE.is_match(line.as_bytes()),
                false => INTERRUPTIONS.iter().any(|opener| line.starts_with(opener)),
            };
        if line.starts_with("```") || line.starts_with(">>>") || line.starts_with("@example") {
            return finish(&paragraph).unwrap_or_default();
        }
        let has_words = line.contains(char::is_alphanumeric);
        let is_directive = || paragraph.is_empty() && DIRECTIVE.is_match(line.as_bytes());
        if has_words && !is_tag && !in_tag && !is_directive() {
            paragraph.push_str(line);
            paragraph.push(' ');
            continue;
        }
        in_tag = is_tag || in_tag && has_words;
        if let Some(sentence) = finish(&std::mem::take(&mut paragraph))
            && !names_the_program(&sentence, comment)
        {
            return sentence;
        }
    }
    String::new()
}

/// Whether `sentence` is the line with which a licence header gives the program's name and what it does. Some
/// projects describe the file on that line, so it must speak of a name that the notice has too, or of a product.
fn names_the_program(sentence: &str, comment: &str) -> bool {
    const MAX_NAME_WORDS: usize = 3;
    const PRODUCTS: [&str; 6] = [" application", " app ", " software", " platform", " system", " game"];
    let ends = [" is a ", " is an ", " is the ", " - ", " -- ", " – ", " — ", ": "];
    let Some((name, rest)) =
        ends.iter().filter_map(|end| sentence.split_once(end)).min_by_key(|it| it.0.len())
    else {
        return false;
    };
    let is_name = name.len() > 2 && name.split(' ').count() <= MAX_NAME_WORDS && !name.starts_with("This");
    let Some((_, notice)) =
        comment.split_once(name).filter(|_| is_name).and_then(|it| it.1.split_once("Copyright"))
    else {
        return false;
    };
    let is_holder = notice.lines().next().is_some_and(|line| {
        line.split([' ', ',', '.']).any(|word| word == name) || name.contains(' ') && line.contains(name)
    });
    let phrases =
        [format!("{name} is free software"), format!("part of {name}"), format!("along with {name}")];
    is_holder
        || phrases.iter().any(|phrase| notice.contains(phrase))
        || sentence[name.len()..].starts_with(" is ")
            && notice.contains("is free software")
            && PRODUCTS.iter().any(|it| rest.contains(it))
}

/// `text` cut at a word boundary to `max_chars` at most, with `…` where it was cut.
pub fn shorten(text: &str, max_chars: usize) -> Cow<'_, str> {
    if text.len() <= max_chars || text.chars().nth(max_chars).is_none() {
        return text.into();
    }
    let limit = text.char_indices().nth(max_chars.saturating_sub(1)).map_or(0, |(at, _)| at);
    let end = text[..limit].rfind(' ').filter(|&space| space > limit / 2).unwrap_or(limit);
    format!("{}…", text[..end].trim_end_matches([' ', ',', ';', ':', '|'])).into()
}

fn strip_markers(line: &str) -> &str {
    let line = line.trim();
    let line = line.strip_suffix("*/").unwrap_or(line);
    let line = line.strip_prefix("//!").or(line.strip_prefix("/*!")).unwrap_or(line);
    let line = line.trim_start_matches(['/', '#']);
    // `**Bold**` opens with stars too, but they touch a word.
    let starless = line.trim_start_matches('*');
    let is_bold = line.len() - starless.len() == 2 && starless.contains("**");
    if is_bold { line } else { starless }.trim().trim_end_matches(" *").trim_matches(['=', '~']).trim()
}

/// Drops a doc tag whose text is the description itself.
fn strip_lead_tag(line: &str) -> &str {
    const TAGS: [&str; 9] = [
        "@fileoverview",
        "@file ",
        "\\file ",
        "@description",
        "@overview",
        "@summary",
        "@brief",
        "\\brief",
        "@packageDocumentation",
    ];
    TAGS.iter().find_map(|tag| line.strip_prefix(tag)).map_or(line, str::trim)
}

fn finish(paragraph: &str) -> Option<String> {
    let is_legal = || paragraph.contains('©') || LEGAL.is_match(paragraph.as_bytes());
    // A notice may follow a title in the same paragraph, but it does not start with what code does.
    let describes = || DESCRIPTION.is_match(paragraph.as_bytes()) && !paragraph.contains("Copyright ");
    if paragraph.is_empty() || is_legal() && !describes() {
        return None;
    }
    let plain = match paragraph.contains(['[', '{', '`', '<', '*']) {
        true => MARKUP.replace_all(paragraph, "$1$2$3$4$5$6").replace('`', ""),
        false => paragraph.to_owned(),
    };
    let sentence = plain[..sentence_end(&plain)]
        .trim()
        .trim_start_matches("- ")
        .trim_end_matches(": 1.")
        .trim_end_matches(':');
    let is_bare_link = sentence.contains("://") && sentence.is_ascii() && sentence.split(' ').count() <= 3;
    // How to run a file does not say what it is for, and may do harm if it is taken for advice.
    let is_command = COMMAND.is_match(sentence.as_bytes());
    (sentence.contains(char::is_alphabetic) && !is_bare_link && !is_command)
        .then(|| super::safe_line(sentence, MAX_SENTENCE_CHARS))
}

fn sentence_end(text: &str) -> usize {
    const ABBREVIATIONS: [&str; 8] = ["e.g", "i.e", "etc", " vs", " cf", "a.k.a", " ..", " no"];
    let ends = text.match_indices(['.', '!', '?', '。', '！', '？']).find(|&(at, mark)| {
        let (before, after) = (&text[..at], &text[at + mark.len()..]);
        !mark.is_ascii()
            || after.starts_with(' ')
                && at > 3
                && before.matches('(').count() <= before.matches(')').count()
                && !ABBREVIATIONS.iter().any(|abbreviation| before.ends_with(abbreviation))
    });
    ends.map_or(text.len(), |(at, mark)| at + mark.len())
}

/// The lower-case words of an identifier or a file name: `HTTPServer_v2` gives `http`, `server` and `v2`.
pub fn split_words(name: &str) -> Vec<String> {
    let mut words = Vec::<String>::new();
    for run in name.split(|c: char| !c.is_alphanumeric()) {
        let mut letters = run.chars().peekable();
        let mut previous = None::<char>;
        while let Some(c) = letters.next() {
            let opens_word = |previous: char| {
                c.is_uppercase()
                    && (!previous.is_uppercase() || letters.peek().is_some_and(|next| next.is_lowercase()))
            };
            match words.last_mut().filter(|_| !previous.is_none_or(opens_word)) {
                Some(word) => word.extend(c.to_lowercase()),
                None => words.push(c.to_lowercase().collect()),
            }
            previous = Some(c);
        }
    }
    words
}
