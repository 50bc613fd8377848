//! Finds the names that a Go file must be getting from the other files of its package.

use rustc_hash::FxHashSet;

use super::cuts::statements;
use crate::{
    lexer::{DEFINE, Tokens, WORD},
    model::{Import, Name, Symbol},
};

/// Each name that is used and not declared. A local name counts as declared throughout its top-level declaration.
pub(super) fn find(tokens: &Tokens, symbols: &[Symbol], imports: &[Import]) -> Vec<Name> {
    let mut known: FxHashSet<&str> = symbols.iter().map(|symbol| symbol.name.as_str()).collect();
    known.extend(imports.iter().filter_map(|import| import.alias.as_deref()));
    let mut uses = Vec::new();
    let mut scan = Scan { tokens, locals: FxHashSet::default(), labels: vec![false; tokens.all().end + 1] };
    let mut mentioned = Vec::new();
    for declaration in statements(tokens, tokens.all()) {
        if matches!(tokens.text(declaration.start), "package" | "import") {
            continue;
        }
        scan.locals = FxHashSet::default();
        for at in declaration.clone() {
            match tokens.kind(at) {
                DEFINE => scan.declare((0..at).rev()),
                WORD if tokens.kind_before(at) != b'.' => match tokens.text(at) {
                    "func" => scan.function(at, at == declaration.start),
                    "struct" | "interface" => scan.members(at + 1),
                    "var" | "const" | "type" => scan.specs(at + 1),
                    word if is_reserved(word) || scan.labels[at] || is_key(tokens, at) => {}
                    word => mentioned.push(word),
                },
                _ => {}
            }
        }
        let outside = mentioned.drain(..).filter(|word| !scan.locals.contains(word) && known.insert(word));
        uses.extend(outside.map(Name::from));
    }
    // An import that seems unused is of a package that is not named like its folder.
    if imports.iter().any(|import| import.alias.is_some() && import.members_used.is_empty()) {
        let free: FxHashSet<_> = uses.iter().cloned().collect();
        let is_selector = |&at: &usize| {
            tokens.starts_name(at) && tokens.name_end(at) > at + 1 && free.contains(tokens.text(at))
        };
        uses.extend(tokens.all().filter(is_selector).map(|at| tokens.name(at..at + 3)));
    }
    uses
}

/// Whether `word` is a keyword or predeclared. `min`, `max` and `clear` are not listed: much code defines its own.
#[rustfmt::skip]
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(word,
        "_" | "any" | "append" | "bool" | "break" | "byte" | "cap" | "case" | "chan" | "close" | "comparable"
        | "complex" | "complex128" | "complex64" | "const" | "continue" | "copy" | "default" | "defer" | "delete"
        | "else" | "error" | "fallthrough" | "false" | "float32" | "float64" | "for" | "func" | "go" | "goto" | "if"
        | "imag" | "import" | "int" | "int16" | "int32" | "int64" | "int8" | "interface" | "iota" | "len" | "make"
        | "map" | "new" | "nil" | "panic" | "print" | "println" | "range" | "real" | "recover" | "return" | "rune"
        | "select" | "string" | "struct" | "switch" | "true" | "type" | "uint" | "uint16" | "uint32" | "uint64"
        | "uint8" | "uintptr" | "var")
}

struct Scan<'a> {
    tokens: &'a Tokens<'a>,
    locals: FxHashSet<&'a str>,
    /// The tokens that name a field or method where it is declared.
    labels: Vec<bool>,
}

impl Scan<'_> {
    /// Declares the list `a, b, c` along `positions`.
    fn declare(&mut self, positions: impl Iterator<Item = usize>) {
        let names = name_list(self.tokens, positions);
        self.locals.extend(names.map(|at| self.tokens.text(at)));
    }

    fn specs(&mut self, at: usize) {
        if self.tokens.kind(at) == b'(' {
            statements(self.tokens, self.tokens.inside(at)).for_each(|spec| self.declare(spec));
        } else {
            self.declare(at..self.tokens.all().end);
        }
    }

    /// Declares the receiver, parameters and results of the `func` at `keyword`.
    fn function(&mut self, keyword: usize, is_declaration: bool) {
        let tokens = self.tokens;
        let mut is_name_due = is_declaration;
        // A receiver or type parameters, a name, parameters and results.
        for at in tokens.outermost(keyword + 1..tokens.all().end).take(4) {
            match tokens.kind(at) {
                WORD if std::mem::take(&mut is_name_due) => self.labels[at] = true,
                b'(' => self.parameters(at),
                b'[' if tokens.kind_before(at) == WORD => self.parameters(at),
                _ => break,
            }
        }
    }

    /// Declares the names in a parameter list, unless it lists types alone.
    fn parameters(&mut self, bracket: usize) {
        let tokens = self.tokens;
        let is_first =
            |&at: &usize| (at == bracket + 1 || tokens.kind_before(at) == b',') && tokens.kind(at) == WORD;
        let firsts = || tokens.outermost(tokens.inside(bracket)).filter(is_first);
        if firsts()
            .any(|at| !matches!(tokens.kind(at + 1), b',' | b'.' | b')') && !is_reserved(tokens.text(at)))
        {
            self.locals.extend(firsts().map(|at| tokens.text(at)));
        }
    }

    /// Marks the field and method names of the struct or interface whose `{` is at `brace`.
    fn members(&mut self, brace: usize) {
        let tokens = self.tokens;
        for member in statements(tokens, tokens.inside(brace)) {
            let next = tokens.kind(member.start + 1);
            if member.len() > 1 && !matches!(next, b'.' | b'|') {
                name_list(tokens, member.clone()).for_each(|at| self.labels[at] = true);
            }
            if next == b'(' {
                self.function(member.start, false);
            }
        }
    }
}

/// The words of the list `a, b, c` that `positions` runs along, in either direction.
fn name_list(tokens: &Tokens, positions: impl Iterator<Item = usize>) -> impl Iterator<Item = usize> {
    let is_expected =
        |&(place, at): &(usize, usize)| tokens.kind(at) == if place % 2 == 0 { WORD } else { b',' };
    positions.enumerate().take_while(is_expected).step_by(2).map(|(_, at)| at)
}

/// Whether the word at `at` is a key in a literal, or a label.
fn is_key(tokens: &Tokens, at: usize) -> bool {
    tokens.kind(at + 1) == b':' && (tokens.starts_line(at) || matches!(tokens.kind_before(at), b'{' | b','))
}
