//! Pages with code in them: where that code starts and ends.

use std::sync::OnceLock;

use regex::bytes::Regex;

use crate::{language::Language, text::path};

/// A kind of page.
pub(super) struct Template {
    extensions: &'static str,
    /// That of its code.
    language: Language,
    /// The patterns that open each kind of part.
    parts: &'static [(&'static str, Part)],
    openers: OnceLock<Regex>,
}

/// What follows an opener.
#[derive(Clone, Copy)]
pub(super) enum Part {
    /// No code, to the end of this text.
    Skipped(&'static str),
    /// Code up to this text.
    Code(&'static str),
    /// Code in the bracket that the opener ends with.
    Bracket,
    /// A dotted name and its arguments, from the opener's last letter.
    Name,
    /// Code from the start of the opener's line to a blank one.
    Paragraph,
}

const COMMENT: (&str, Part) = ("<!--", Part::Skipped("-->"));
const STYLE: (&str, Part) = ("<style", Part::Skipped("</style"));
const SCRIPT: (&str, Part) = (r#"<script(?:[^<>"]|"[^"]*")*>"#, Part::Code("</script"));
const COMPONENT: (&str, Part) = ("</?[A-Z]", Part::Name);
const MUSTACHE: (&str, Part) = (r"\{\{", Part::Code("}}"));
const PERCENT: [(&str, Part); 2] = [("<%#", Part::Skipped("%>")), ("<%[=-]*", Part::Code("%>"))];

static TEMPLATES: [Template; 9] = [
    Template::new(
        "vue",
        Language::TypeScript,
        &[COMMENT, STYLE, SCRIPT, COMPONENT, MUSTACHE, (r#"\s(?:[:@#]|v-)[\w.:\[\]-]*=""#, Part::Code("\""))],
    ),
    Template::new(
        "svelte",
        Language::TypeScript,
        &[
            COMMENT,
            STYLE,
            SCRIPT,
            COMPONENT,
            (r"\{/", Part::Skipped("}")),
            (r"\{", Part::Bracket),
            (r"\s(?:use|in|out|transition|animate):\w", Part::Name),
        ],
    ),
    Template::new(
        "astro",
        Language::TypeScript,
        &[(r"\A\s*---", Part::Code("\n---")), COMMENT, STYLE, SCRIPT, COMPONENT, (r"\{", Part::Bracket)],
    ),
    Template::new(
        "mdx",
        Language::TypeScript,
        &[
            ("````", Part::Skipped("````")),
            ("```", Part::Skipped("```")),
            ("~~~", Part::Skipped("~~~")),
            (r"`[^`\n]*`|\\.", Part::Skipped("")),
            COMMENT,
            (r"(?m:^)(?:import|export) ", Part::Paragraph),
            COMPONENT,
            (r"\{", Part::Bracket),
        ],
    ),
    // Angular's bindings, and the scripts of any page.
    Template::new(
        "html htm",
        Language::TypeScript,
        &[
            COMMENT,
            STYLE,
            SCRIPT,
            MUSTACHE,
            (r#"\s[\[(*][\w.()\[\]@-]*=""#, Part::Code("\"")),
            (r"@(?:if|else if|for|switch|case|defer)\s*\(", Part::Bracket),
        ],
    ),
    Template::new("ejs", Language::TypeScript, &PERCENT),
    Template::new("erb", Language::Ruby, &PERCENT),
    Template::new(
        "razor cshtml",
        Language::CSharp,
        &[
            (r"@\*", Part::Skipped("*@")),
            COMMENT,
            STYLE,
            COMPONENT,
            (r#"@(?:on|bind|ref)[\w:-]*="@?"#, Part::Code("\"")),
            (r"@(?:inject|using|model|inherits|implements|attribute) ", Part::Code("\n")),
            (r"@(?:code|functions|if|foreach|for|while|switch)?\s*[({]", Part::Bracket),
            (r"\B@(?:await )?[A-Za-z_]", Part::Name),
        ],
    ),
    Template::new("", Language::Php, &[(r"<\?(?:php|=)?", Part::Code("?>"))]),
];

/// The language of the code in `file`, if that is a page with code in it.
pub fn code_in(file: &str) -> Option<Language> {
    Template::by_extension(file).map(|template| template.language)
}

impl Template {
    const fn new(
        extensions: &'static str,
        language: Language,
        parts: &'static [(&'static str, Part)],
    ) -> Self {
        Self { extensions, language, parts, openers: OnceLock::new() }
    }

    /// That of `file`, whose code is in `language`. One without extensions serves every file in its language.
    pub fn of(language: Language, file: &str) -> Option<&'static Self> {
        let serves = |template: &&Self| template.extensions.is_empty() && template.language == language;
        Self::by_extension(file).or_else(|| TEMPLATES.iter().find(serves))
    }

    fn by_extension(file: &str) -> Option<&'static Self> {
        let is_its = |known: &str| known.eq_ignore_ascii_case(path::extension(file));
        TEMPLATES.iter().find(|template| template.extensions.split_ascii_whitespace().any(is_its))
    }

    /// Where the first opener from `start` ends, and what it opens.
    pub fn next(&self, bytes: &[u8], start: usize) -> Option<(usize, Part)> {
        let openers = self.openers.get_or_init(|| {
            let groups: Vec<_> = self.parts.iter().map(|(opener, _)| format!("({opener})")).collect();
            Regex::new(&format!("(?-u){}", groups.join("|"))).expect("the patterns are valid")
        });
        let found = openers.captures_at(bytes, start)?;
        let position = found.iter().skip(1).position(|group| group.is_some())?;
        Some((found.get_match().end(), self.parts[position].1))
    }
}
