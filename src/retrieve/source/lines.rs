//! What each line of a file is, going by how it opens. The same marks serve for every language.

use std::ops::Range;

/// What a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Blank,
    /// Only brackets, or `end`.
    Closer,
    Comment,
    Import,
    Markup,
    /// A decorator, an annotation or an attribute.
    Attribute,
    Branch,
    Statement,
}

/// One line of a file.
pub struct Line {
    /// In the file's text, without indentation.
    pub bytes: Range<usize>,
    /// In columns.
    pub indent: usize,
    pub role: Role,
    /// The innermost part that it belongs to.
    pub part: usize,
    /// How many terms it has.
    pub terms: u32,
    /// Where its words are among those of the file.
    pub(super) words: Range<usize>,
}

const TAB_COLUMNS: usize = 4;

/// The first that fits counts.
#[rustfmt::skip]
const OPENINGS: [(Role, &[&str]); 6] = [
    (Role::Import, &["import ", "from ", "use ", "pub use ", "using ", "#include", "#import", "require ", "require_relative ", "package ", "alias "]),
    (Role::Attribute, &["@", "#["]),
    (Role::Branch, &["if ", "if(", "} else", "else", "elif ", "elsif ", "unless ", "guard ", "case ", "when ", "switch", "match ", "for ", "foreach", "while ", "#if", "&&", "||"]),
    (Role::Statement, &["#define", "<?php"]),
    (Role::Comment, &["//", "# ", "##", "/*", "* ", "*/", "-- ", "<!--"]),
    (Role::Markup, &["<", "/>", "class=", "className="]),
];

/// What opens a run of lines with one role, and what ends it.
const RUNS: [(&str, &str, Role); 6] = [
    ("\"\"\"", "\"\"\"", Role::Comment),
    ("@doc \"\"\"", "\"\"\"", Role::Comment),
    ("@moduledoc \"\"\"", "\"\"\"", Role::Comment),
    ("/*", "*/", Role::Comment),
    ("<!--", "-->", Role::Comment),
    ("<style", "</style>", Role::Markup),
];

pub(super) fn split(text: &str) -> Vec<Line> {
    let mut lines = Vec::new();
    let (mut start, mut run, mut is_in_string) = (0, None::<(&str, Role)>, false);
    for whole in text.split_inclusive('\n') {
        let code = whole.trim_ascii();
        let lead = &whole[..whole.len() - whole.trim_ascii_start().len()];
        let role = match run {
            _ if code.is_empty() => Role::Blank,
            Some((end, role)) => {
                run = run.filter(|_| !code.contains(end));
                role
            }
            None => {
                let role = role_of(code, lead.len());
                run = run_from(code, role).filter(|_| !is_in_string);
                // The quotes that end an assigned string must not be taken for the start of a doc string.
                is_in_string ^= run.is_none() && code.matches("\"\"\"").count() % 2 == 1;
                run.map_or(role, |(_, role)| role)
            }
        };
        let indent = lead.bytes().map(|byte| if byte == b'\t' { TAB_COLUMNS } else { 1 }).sum();
        let bytes = start + lead.len()..start + lead.len() + code.len();
        lines.push(Line { bytes, indent, role, part: 0, terms: 0, words: 0..0 });
        start += whole.len();
    }
    lines
}

fn role_of(code: &str, indent: usize) -> Role {
    /// Deeper down, `using` and `from` open statements and queries.
    const MAX_IMPORT_INDENT: usize = 4;
    let opens = |(role, openings): &&(Role, &[&str])| {
        (*role != Role::Import || indent <= MAX_IMPORT_INDENT)
            && openings.iter().any(|opening| code.starts_with(opening))
    };
    match code {
        "*" | "#" => Role::Comment,
        _ if code == "end" || code.bytes().all(|byte| b"(){}[];,".contains(&byte)) => Role::Closer,
        _ if code.starts_with("\"\"\"") => Role::Comment,
        _ if indent == 0 && code.contains("= require(") => Role::Import,
        _ => OPENINGS.iter().find(opens).map_or(Role::Statement, |&(role, _)| role),
    }
}

/// The end and the role of the run of lines that `code` opens and does not close.
fn run_from(code: &str, role: Role) -> Option<(&'static str, Role)> {
    match code.as_bytes().last() {
        Some(b'{') if role == Role::Import => Some(("}", role)),
        Some(b'(') if role == Role::Import => Some((")", role)),
        _ => RUNS.iter().find_map(|&(start, end, role)| {
            (!code.strip_prefix(start)?.contains(end)).then_some((end, role))
        }),
    }
}
