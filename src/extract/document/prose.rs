//! Finds a document's title, its headings and the paragraph that introduces it.

use std::borrow::Cow;

use super::{
    description,
    markup::{Markup, heading, is_list_item, is_rule, is_table, skip_block},
};
use crate::{
    extract::MAX_HEADINGS,
    language::{StandardDocument, standard_document},
    model::FileFacts,
    text,
};

const MAX_SCANNED_BYTES: usize = 256 << 10;
const MAX_PARAGRAPH_BYTES: usize = 4000;
/// A README may put a notice or two before its description. Other documents open with their subject or not at all.
const README_TRIES: usize = 3;
const INTRO_SENTENCES: usize = 5;
const SENTENCES_A_PARAGRAPH: usize = 2;

/// The title, headings and first descriptive sentence of the document called `name`.
pub(super) fn read(name: &str, source: &str, markup: Markup) -> FileFacts {
    let source = &source[..source.floor_char_boundary(MAX_SCANNED_BYTES)];
    let is_readme = standard_document(name) == Some(StandardDocument::Readme);
    let source = if is_readme { without_sponsors(source) } else { source.into() };
    let source = &*source;
    let tries = if is_readme { README_TRIES } else { 1 };
    let mut reader = Reader {
        facts: FileFacts::default(),
        markup,
        is_readme,
        in_introduction: true,
        needs_definition: false,
        tries,
    };
    let mut lines = reader.front_matter(source).lines().peekable();
    let mut paragraph = String::new();
    while let Some(line) = lines.next().filter(|_| reader.facts.headings.len() < MAX_HEADINGS) {
        if line.trim().is_empty() || skip_block(line, &mut lines, markup) {
            reader.paragraph(&std::mem::take(&mut paragraph));
        } else if let Some(heading) = heading(line, &mut lines, markup, paragraph.is_empty()) {
            reader.paragraph(&std::mem::take(&mut paragraph));
            reader.heading(heading);
        } else if is_rule(line) || is_list_item(line) && !paragraph.is_empty() && !is_list_item(&paragraph) {
            reader.paragraph(&std::mem::take(&mut paragraph));
            paragraph.extend(is_list_item(line).then_some(line));
        } else if paragraph.len() < MAX_PARAGRAPH_BYTES {
            paragraph.extend([line.trim_start_matches('>'), "\n"]);
        }
    }
    reader.paragraph(&paragraph);
    reader.facts
}

/// A README that opens by thanking its sponsors, without the links that hold their slogans.
fn without_sponsors(source: &str) -> Cow<'_, str> {
    const OPENING_BYTES: usize = 300;
    pattern!(THANKS = r"(?i-u)special thanks|sponsored by|supported by|our sponsors");
    pattern!(LINK = r"(?s:<a [^>]*>.*?</a>)|(?m:^[# ]*\[[^\]\n]*\]\([^)\n]*\)(?:<br>)?$)");
    let is_sponsored = THANKS.is_match(&source[..source.floor_char_boundary(OPENING_BYTES)]);
    if is_sponsored { LINK.replace_all(source, "") } else { source.into() }
}

struct Reader {
    facts: FileFacts,
    markup: Markup,
    is_readme: bool,
    /// Whether the current section is one that says what the subject is.
    in_introduction: bool,
    /// Whether only a sentence of the form "X is a …" will do there.
    needs_definition: bool,
    /// How many more paragraphs may be tried as the description.
    tries: usize,
}

impl Reader {
    /// Takes the title and description out of YAML or TOML front matter, and returns the rest.
    fn front_matter<'a>(&mut self, source: &'a str) -> &'a str {
        pattern!(FIELD = r"(?m)^(title|description) *[:=] *(?:[>|][+-]?)?(.*(?:\n +.+)*)");
        let split = |fence: &str| source.strip_prefix(&fence[1..])?.split_once(fence);
        let Some((matter, body)) = split("\n---\n").or_else(|| split("\n+++\n")) else { return source };
        for field in FIELD.captures_iter(matter) {
            let value = field[2].trim().trim_matches(['"', '\'']);
            match &field[1] {
                "title" => self.facts.title = description::plain(value),
                _ => self.facts.doc = description::sentence(value).unwrap_or_default(),
            }
        }
        body
    }

    fn heading(&mut self, markup: &str) {
        pattern!(
            SECTION = concat!(
                r"(?i-u)^(?:install(?:ation|ing)?|usage|getting started|quick ?start|set ?up|build(?:ing)?|",
                r"requirements|prerequisites|(?:table of )?contents|features|licen[cs]e|sponsors|running)$"
            )
        );
        let heading = description::plain(&markup[..markup.floor_char_boundary(MAX_PARAGRAPH_BYTES)]);
        if !heading.contains(char::is_alphanumeric)
            || heading.starts_with("https://")
            || heading == self.facts.title
        {
            return;
        }
        let is_first = self.facts.title.is_empty() && self.facts.headings.is_empty();
        // A README whose name is a logo has its sections but no title.
        let is_section = self.is_readme && (SECTION.is_match(&heading) || is_introductory(&heading));
        if is_first && !is_section && (self.facts.doc.is_empty() || !self.is_readme) {
            self.facts.title = heading;
            return;
        }
        let is_tagline = heading.starts_with("A ") || heading.starts_with("An ") || heading.ends_with('.');
        if self.is_readme && is_tagline && self.facts.headings.is_empty() && self.facts.doc.is_empty() {
            return self.describe(&heading);
        }
        // A README that opens with "Getting started" may still go on to say what the project is.
        self.needs_definition = is_first && is_section && !is_introductory(&heading);
        self.in_introduction = self.needs_definition || is_introductory(&heading);
        self.facts.headings.push(heading.into());
    }

    fn paragraph(&mut self, paragraph: &str) {
        pattern!(
            HTML_BREAK = r"(?s)<h([1-6])[^>]*>(.*?)</h[1-6]>|</?(?:p|div|br|hr|blockquote)(?:[ /\n][^>]*)?>"
        );
        if !paragraph.trim_start().starts_with('<') {
            // Indentation marks code, or the body of something else.
            let is_indented = paragraph.starts_with("    ") || paragraph.starts_with('\t');
            if !is_indented {
                self.describe(paragraph);
            }
            return;
        }
        let mut start = 0;
        for found in HTML_BREAK.captures_iter(paragraph) {
            self.describe(&paragraph[start..found.get_match().start()]);
            start = found.get_match().end();
            match found.get(2).map(|heading| heading.as_str()) {
                // A centred subheading under the logo is a tagline.
                Some(text) if &found[1] != "1" && self.facts.headings.is_empty() => self.describe(text),
                Some(text) => self.heading(text),
                None => {}
            }
        }
        self.describe(&paragraph[start..]);
    }

    fn describe(&mut self, paragraph: &str) {
        let paragraph = paragraph.trim();
        let needs_doc = self.facts.doc.is_empty() && self.tries > 0;
        let needs_intro =
            self.is_readme && self.facts.intro.len() < INTRO_SENTENCES && !self.needs_definition;
        if !(needs_doc || needs_intro) || !self.in_introduction || paragraph.is_empty() {
            return;
        }
        let is_module_code = self.markup == Markup::Markdown
            && (paragraph.starts_with("import ") || paragraph.starts_with("export "));
        let is_alert = paragraph.starts_with("[!") && !paragraph.starts_with("[![");
        if is_list_item(paragraph)
            || is_alert
            || is_module_code
            || paragraph.starts_with(['$', '{'])
            || is_table(paragraph)
            || !description::has_text(paragraph)
        {
            return;
        }
        if needs_intro {
            let plain = description::plain(paragraph);
            let sentences = plain.split_inclusive(". ").filter_map(description::sentence);
            self.facts.intro.extend(sentences.take(SENTENCES_A_PARAGRAPH));
        }
        // Licence text does not use up a try.
        if needs_doc && !text::first_sentence(paragraph).is_empty() {
            // Other documents often open with background, which says less than their title does.
            let is_lead =
                if self.is_readme { self.tries == README_TRIES } else { self.facts.title.is_empty() };
            self.tries -= 1;
            // A tagline has no full stop.
            let holds_up = |found: &String| match self.needs_definition {
                true => found.split_once(' ').is_some_and(|(_, rest)| rest.starts_with("is a")),
                false => is_lead || description::is_definition(found) || !found.ends_with(['.', '…']),
            };
            self.facts.doc = description::sentence(paragraph).filter(holds_up).unwrap_or_default();
        }
    }
}

/// Whether a heading opens the section that says what the subject is, in one of the commoner languages.
fn is_introductory(heading: &str) -> bool {
    #[rustfmt::skip]
    const OPENERS: [&str; 24] = [
        "about", "intro", "overview", "descri", "summary", "synopsis", "abstract", "purpose", "what is",
        "what's this", "what's it", "acerca de", "sobre", "à propos", "présentation", "über", "einführung",
        "beschreibung", "описание", "о проекте", "введение", "giới thiệu", "tentang", "hakkında",
    ];
    #[rustfmt::skip]
    const ENDINGS: [&str; 14] = [
        "介绍", "介紹", "简介", "簡介", "前言", "概述", "概要", "是什么",
        "はじめに", "とは", "について", "紹介", "소개", "개요",
    ];
    const MAX_ENDING_CHARS: usize = 8;
    let heading = heading.trim_start_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    OPENERS.iter().any(|opener| heading.starts_with(opener)) && !heading.starts_with("describ")
        || heading.chars().count() <= MAX_ENDING_CHARS
            && ENDINGS.iter().any(|ending| heading.ends_with(ending))
}
