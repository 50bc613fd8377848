//! Goes through a file's declarations and copies the tokens that the grammar needs onto a blank page.

use std::ops::Range;

use super::{
    head::is_macro_like,
    lexer::{SCOPE, Token, WORD},
    masker::Masker,
};
use crate::{
    extract::query::marks::{Declaration, Mark, Role, Shape},
    model::SymbolKind,
};

/// What is left of a file for the grammar.
pub(super) struct Masked<'t> {
    pub text: String,
    /// For the calls, throws and type names in what was left out.
    pub marks: Vec<Mark<'t>>,
    /// Whether some declarations were nested too deeply to be kept.
    pub is_too_deep: bool,
}

/// Masks `source`, which has these `tokens`.
pub(super) fn mask<'t>(tokens: &'t [Token], source: &'t str, is_cpp: bool, is_objective: bool) -> Masked<'t> {
    let mut masker = Masker {
        tokens,
        source,
        is_cpp,
        is_objective,
        class_end: 0,
        page: vec![b' '; source.len()],
        marks: Vec::new(),
        containers: Vec::new(),
        is_too_deep: false,
    };
    let mut at = 0;
    while at < tokens.len() {
        at = masker.statement(at).max(at + 1);
    }
    let Masker { page, marks, is_too_deep, .. } = masker;
    Masked { text: String::from_utf8(page).unwrap_or_default(), marks, is_too_deep }
}

/// Whether a `.h` file holds anything that only C++ has.
pub(super) fn shows_cpp(tokens: &[Token], source: &str) -> bool {
    tokens.windows(3).any(|three| match &source[three[0].bytes()] {
        "class" | "namespace" | "using" | "virtual" => three[1].kind == WORD,
        "template" => three[1].kind == b'<',
        "public" | "private" => three[1].kind == b':' && three[2].kind == WORD,
        _ => three[0].kind == WORD && three[1].kind == SCOPE && three[2].kind == WORD,
    })
}

impl Masker<'_> {
    /// Masks the statement at `start` and returns where the next one begins.
    fn statement(&mut self, start: usize) -> usize {
        if let Some(end) = self.is_objective.then(|| self.objective_statement(start)).flatten() {
            return end;
        }
        match (self.kind(start), self.word(start)) {
            (b'}', _) => return self.close_container(start),
            (b';', _) => return start + 1,
            (_, "public" | "private" | "protected" | "signals" | "Q_SIGNALS") if self.is_cpp => {
                if let Some(colon) = (start + 1..start + 3).find(|&at| self.kind(at) == b':') {
                    if self.word(start).starts_with('p') {
                        self.keep(start..start + 1);
                        self.keep(colon..colon + 1);
                    }
                    return colon + 1;
                }
            }
            (_, "export") if self.is_cpp && self.kind(start + 1) == WORD => return start + 1,
            (_, "module" | "import")
                if self.is_cpp && self.kind(self.name_end(start + 1, self.tokens.len())) == b';' =>
            {
                return self.name_end(start + 1, self.tokens.len());
            }
            (_, "template") if self.kind(start + 1) == b'<' => return self.template_prefix(start),
            _ => {}
        }
        if let Some(end) = self.lone_macro_end(start) {
            self.scan(start..end);
            return end;
        }
        let end = self.until(b";{}", start..self.tokens.len());
        if let Some((head_end, open)) = self.old_style_definition(start..end) {
            return self.function(start..head_end, open);
        }
        if self.kind(end) != b'{' {
            return self.plain_statement(start..end);
        }
        if let Some(next) = self.open_container(start..end) {
            return next;
        }
        let is_assigned = |at: usize| {
            self.kind(at) == b'='
                && !(start.max(at.saturating_sub(3))..at).any(|at| self.word(at) == "operator")
        };
        let outline = || self.top_level_outside_angles(start..end);
        // Only a value has a semicolon after its braces; anything else is a block of some macro's.
        let is_braced_value =
            || !outline().any(|at| self.kind(at) == b'(') && b";,(.".contains(&self.kind(self.after(end)));
        if end > start && (outline().any(is_assigned) || is_braced_value()) {
            return self.plain_statement(start..self.until(b";}", end..self.tokens.len()));
        }
        self.function(start..end, end)
    }

    /// The end of the parameters and the body's `{`, if `tokens` starts a definition like `f(a) int a; { … }`.
    fn old_style_definition(&self, tokens: Range<usize>) -> Option<(usize, usize)> {
        const MAX_PARAMETER_TOKENS: usize = 200;
        if self.is_cpp || self.kind(tokens.end) != b';' {
            return None;
        }
        let close = self.after(self.top_level(tokens.clone()).find(|&at| self.kind(at) == b'(')?);
        if close >= tokens.end || self.kind(close) != WORD || is_macro_like(self.word(close)) {
            return None;
        }
        let mut rest = self.top_level(tokens.end..self.tokens.len()).take(MAX_PARAMETER_TOKENS);
        rest.find(|&at| self.kind(at) == b'{')
            .filter(|&open| self.kind(open - 1) == b';')
            .map(|open| (close, open))
    }

    /// Masks a statement that has no body, and whose `;` should be at `tokens.end`.
    fn plain_statement(&mut self, tokens: Range<usize>) -> usize {
        let is_closed = self.kind(tokens.end) == b';';
        let is_kept = match self.word(tokens.start) {
            "using" | "concept" if self.is_cpp => {
                let is_alias = self.kind(tokens.start + 2) == b'=' && tokens.len() > 3;
                if is_alias {
                    // The grammar needs some right-hand side, and which one does not matter.
                    self.keep(tokens.start..tokens.start + 3);
                    self.write(tokens.end - 1, b'x');
                }
                is_alias
            }
            "friend" | "namespace" | "template" | "class" if self.is_cpp => false,
            "static_assert" | "_Static_assert" => false,
            _ => is_closed && self.keep_declaration(tokens.clone(), false),
        };
        if is_kept {
            self.write(tokens.end, b';');
        }
        let unseen = if is_kept { self.until(b"={", tokens.clone()) } else { tokens.start };
        self.scan(unseen..tokens.end);
        tokens.end + usize::from(is_closed)
    }

    /// Masks a function whose first `{` is at `open`.
    fn function(&mut self, head: Range<usize>, mut open: usize) -> usize {
        let initialisers = self.until(b":", head.clone());

        // In `Point() : x{0}, y(0) {}` the first braces are not the body.
        while initialisers < head.end && [WORD, b'>'].contains(&self.kind(open - 1)) {
            let next = self.until(b";{}", self.after(open)..self.tokens.len());
            if self.kind(next) != b'{' {
                break;
            }
            open = next;
        }
        let end = self.body_end(open);
        if self.keep_declaration(head.start..initialisers, true) {
            self.write(open, b'{');
            self.write(end - 1, b'}');
        } else if self.kind(head.start + 1) == b'(' && self.kind(head.start + 2) == WORD {
            self.macro_function(head.start, end);
        }
        self.scan(open..end);
        end
    }

    /// Marks `TEST(Suite, name) { … }` or `SYSCALL_DEFINE1(close, int, fd) { … }`, which are named by their arguments.
    fn macro_function(&mut self, start: usize, end: usize) {
        let is_pair = self.after(start + 1) == start + 6 && self.kind(start + 4) == WORD;
        let name = if is_macro_like(self.word(start)) { start + if is_pair { 4 } else { 2 } } else { start };
        let declaration = Declaration::new(
            Shape::Symbol(SymbolKind::Function),
            self.bytes(name..name + 1),
            Some("()".into()),
        );
        self.marks.push(declaration.over(self.bytes(start..end)));
    }

    /// Where the body that opens at `open` ends. One that is never closed ends at a brace in the margin.
    pub fn body_end(&self, open: usize) -> usize {
        if self.after(open) > open + 1 {
            return self.after(open);
        }
        let is_in_margin = |&at: &usize| {
            self.kind(at) == b'}' && self.source[..self.tokens[at].start as usize].ends_with('\n')
        };
        (open..self.tokens.len()).find(is_in_margin).map_or(self.tokens.len(), |at| at + 1)
    }

    /// Leaves out `template <…>` and its `requires` clause, and lets a doc comment reach across them.
    fn template_prefix(&mut self, start: usize) -> usize {
        let limit = self.tokens.len();
        let mut end = self.angles_end(start + 1, limit);
        let mut expects_term = self.word(end) == "requires";
        end += usize::from(expects_term);
        while expects_term && end < limit {
            end += usize::from(self.kind(end) == b'!');
            end = if self.kind(end) == b'(' { self.after(end) } else { self.name_end(end, limit) };
            expects_term = b"&|".contains(&self.kind(end));
            end += 2 * usize::from(expects_term);
        }
        let end = end.min(limit);
        self.mark(Role::Prefix, start..end);
        // The grammar takes `concept` only after `template <…>`.
        if self.word(end) == "concept" {
            self.keep(start..end);
        }
        end
    }

    /// The end of a macro at `start` that is a statement by itself, as `Q_OBJECT` and `DECLARE(x)` are without a `;`.
    fn lone_macro_end(&self, start: usize) -> Option<usize> {
        let word = self.word(start);
        let has_arguments = self.kind(start + 1) == b'(';
        let end = if has_arguments { self.after(start + 1) } else { start + 1 };
        if !is_macro_like(word)
            || Some(&word) == self.containers.last()
            || ![WORD, b'}', b'~', b'['].contains(&self.kind(end))
            || self.is_on_line_of(end - 1, end)
        {
            return None;
        }
        // It is the return type if the next line starts with the function's name.
        let name_end = self.name_end(end, self.tokens.len());
        let is_type = self.kind(name_end) == b'('
            && !is_macro_like(self.word(end))
            && self.kind(end) == WORD
            && self.containers.last() != Some(&self.word(end));
        (!is_type || has_arguments && self.kind(start + 3) == b',').then_some(end)
    }
}
