//! Tells the lines of Markdown, reStructuredText and AsciiDoc apart: headings, rules, lists and blocks of code.

use std::{iter::Peekable, str::Lines};

/// The markup of a document.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Markup {
    Markdown,
    /// reStructuredText, and plain text, which underlines its headings the same way.
    Rest,
    AsciiDoc,
}

/// Whether an underlined title or a directive comes within the first few lines.
pub(super) fn opens_like_rest(source: &str) -> bool {
    let lines: Vec<_> = source.lines().take(8).collect();
    lines.windows(2).any(|pair| pair[0].starts_with(".. ") || underlines(pair[1], pair[0], Markup::Rest))
}

/// Steps over the code, comment, directive or definition that `line` opens, if it opens one.
pub(super) fn skip_block(line: &str, lines: &mut Peekable<Lines>, markup: Markup) -> bool {
    const ENCLOSED: [(&str, &str); 8] = [
        ("<!--", "-->"),
        ("{/*", "*/}"),
        ("<script", "</script>"),
        ("<style", "</style>"),
        ("<pre", "</pre>"),
        ("<table", "</table>"),
        ("<details", "</details>"),
        ("<svg", "</svg>"),
    ];
    let start = line.trim();
    let run_of = |mark: char| &start[..start.len() - start.trim_start_matches(mark).len()];
    let fence = match markup {
        Markup::Markdown => ['`', '~', ':'].map(run_of).into_iter().find(|run| run.len() >= 3),
        Markup::Rest => Some(run_of('`')).filter(|run| run.len() == 3),
        Markup::AsciiDoc => {
            ["----", "....", "////", "====", "++++", "|==="].into_iter().find(|&run| run == start)
        }
    };
    if let Some(fence) = fence.filter(|fence| !start[fence.len()..].contains(fence)) {
        lines.find(|line| line.trim_start().starts_with(fence));
        return true;
    }
    if let Some((_, closer)) = ENCLOSED.iter().find(|(opener, _)| start.starts_with(opener)) {
        if !start.contains(closer) {
            lines.find(|line| line.contains(closer));
        }
        return true;
    }
    let is_field = start.starts_with(':')
        && start[1..].split_once(':').is_some_and(|(_, after)| !after.starts_with('`'));
    let is_directive = match markup {
        Markup::Markdown => start.starts_with("!!! ") || start.starts_with('[') && start.contains("]: "),
        Markup::Rest => start == ".." || start.starts_with(".. ") || is_field,
        Markup::AsciiDoc => {
            let is_macro = start.split(' ').next().is_some_and(|word| word.contains("::"));
            is_field || is_macro || start.starts_with("//") || start.starts_with('[') && start.ends_with(']')
        }
    };
    if is_directive {
        while lines.next_if(|line| line.is_empty() || line.starts_with([' ', '\t'])).is_some() {}
    }
    is_directive
}

/// The heading that `line` is. An underline is consumed.
pub(super) fn heading<'a>(
    line: &'a str,
    lines: &mut Peekable<Lines>,
    markup: Markup,
    opens_block: bool,
) -> Option<&'a str> {
    let mark = if markup == Markup::AsciiDoc { '=' } else { '#' };
    let text = line.trim_start_matches(mark);
    // In plain text, a `#` that does not stand alone opens a comment.
    let is_alone = markup != Markup::Rest || opens_block && lines.peek().is_none_or(|next| next.is_empty());
    if (1..=6).contains(&(line.len() - text.len())) && text.starts_with([' ', '\t']) && is_alone {
        let text = text.trim();
        return Some(text.trim_end_matches(mark).strip_suffix(' ').unwrap_or(text));
    }
    lines.next_if(|next| opens_block && underlines(next, line, markup)).map(|_| line)
}

fn underlines(rule: &str, text: &str, markup: Markup) -> bool {
    is_rule(rule)
        && text.contains(char::is_alphanumeric)
        && match markup {
            Markup::Markdown => rule.starts_with(['=', '-']) && !text.trim_start().starts_with('<'),
            _ => rule.trim_end().len().abs_diff(text.chars().count()) <= text.len() / 2 + 2,
        }
}

pub(super) fn is_rule(line: &str) -> bool {
    let line = line.trim_end().as_bytes();
    line.len() >= 3 && b"=-~^*#+\"_".contains(&line[0]) && line.iter().all(|&byte| byte == line[0])
}

pub(super) fn is_list_item(line: &str) -> bool {
    let line = line.trim_start();
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let marks: &[&str] =
        if after_number.len() < line.len() { &[". ", ") "] } else { &["- ", "* ", "+ ", "#. "] };
    marks.iter().any(|mark| after_number.starts_with(mark))
}

pub(super) fn is_table(paragraph: &str) -> bool {
    ["--|", "-- |", "-+-", "== =="].iter().any(|rule| paragraph.contains(rule))
}
