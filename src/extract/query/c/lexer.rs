//! Splits C and C++ into tokens, matches brackets, and plays the preprocessor's part in conditionals.

use std::ops::Range;

/// The kind of an identifier or a keyword. Punctuation is its own byte.
pub(super) const WORD: u8 = b'a';
/// The kind of a number.
pub(super) const NUMBER: u8 = b'0';
/// The kind of a string or a character.
pub(super) const STRING: u8 = b'"';
/// The kind of `::`.
pub(super) const SCOPE: u8 = b's';
/// The kind of `->`.
pub(super) const ARROW: u8 = b'r';

/// One token of the code that is kept.
#[derive(Clone, Copy)]
pub(super) struct Token {
    pub start: u32,
    pub end: u32,
    /// The position of the bracket that closes this one; any other token's own position.
    pub mate: u32,
    pub kind: u8,
}

impl Token {
    /// Where it stands in the source.
    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A `#define`.
pub(super) struct Define {
    pub range: Range<usize>,
    pub name: Range<usize>,
}

/// A file, taken apart.
#[derive(Default)]
pub(super) struct Lexed {
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
    /// The paths, without their quotes.
    pub includes: Vec<Range<usize>>,
    /// Include guards are left out.
    pub defines: Vec<Define>,
    pub has_unmatched_braces: bool,
}

/// An `#if` that is still open.
struct Conditional {
    /// How many tokens and open brackets there were when the branch began.
    tokens: usize,
    depth: usize,
    /// Whether the code around it is being skipped.
    is_inside_skipped: bool,
    /// Whether this is the body of an `#if 0`.
    is_dead: bool,
}

struct Lexer<'s> {
    source: &'s str,
    bytes: &'s [u8],
    lexed: Lexed,
    open_brackets: Vec<u32>,
    conditionals: Vec<Conditional>,
    is_skipping: bool,
    /// The name in the latest `#ifndef`.
    guard: &'s str,
}

/// Takes `source` apart in one pass.
pub(super) fn lex(source: &str) -> Lexed {
    let mut lexer = Lexer {
        source,
        bytes: source.as_bytes(),
        lexed: Lexed::default(),
        open_brackets: Vec::new(),
        conditionals: Vec::new(),
        is_skipping: false,
        guard: "",
    };
    let mut at = 0;
    while at < source.len() {
        at = lexer.step(at);
    }
    lexer.lexed.has_unmatched_braces |= !lexer.open_brackets.is_empty();
    lexer.lexed
}

impl Lexer<'_> {
    /// Reads what starts at `at` and returns its end.
    fn step(&mut self, at: usize) -> usize {
        let next = self.bytes.get(at + 1).copied().unwrap_or_default();
        let (kind, end) = match (self.bytes[at], next) {
            (..=b' ' | b'\\', _) => return self.run_end(at, |byte| byte <= b' ' || byte == b'\\'),
            (b'/', b'/' | b'*') => return self.comment(at),
            (b'#', _) => return self.directive(at),
            (b'"' | b'\'', _) => (STRING, self.string_end(at)),
            (b'0'..=b'9', _) => {
                (NUMBER, self.run_end(at, |byte| is_word(byte) || byte == b'\'' || byte == b'.'))
            }
            (b':', b':') => (SCOPE, at + 2),
            (b'-', b'>') => (ARROW, at + 2),
            (byte, _) if is_word(byte) => (WORD, self.run_end(at, is_word)),
            (byte, _) => (byte, at + 1),
        };
        if !self.is_skipping {
            self.push(kind, at..end);
        }
        end
    }

    fn push(&mut self, kind: u8, range: Range<usize>) {
        let tokens = &mut self.lexed.tokens;
        let position = tokens.len() as u32;
        tokens.push(Token { start: range.start as u32, end: range.end as u32, mate: position, kind });
        let opener = match kind {
            b'(' | b'[' | b'{' => return self.open_brackets.push(position),
            b')' => b'(',
            b']' => b'[',
            b'}' => b'{',
            _ => return,
        };
        // A brace closes whatever was left open inside it.
        while kind == b'}' && self.open_brackets.pop_if(|open| tokens[*open as usize].kind != b'{').is_some()
        {
            self.lexed.has_unmatched_braces = true;
        }
        match self.open_brackets.pop_if(|open| tokens[*open as usize].kind == opener) {
            Some(open) => tokens[open as usize].mate = position,
            None => self.lexed.has_unmatched_braces |= kind == b'}',
        }
    }

    fn comment(&mut self, at: usize) -> usize {
        let rest = &self.bytes[at + 2..];
        let length = match self.bytes[at + 1] {
            b'/' => memchr::memchr(b'\n', rest),
            _ => memchr::memchr_iter(b'/', rest)
                .find(|&slash| rest[..slash].ends_with(b"*"))
                .map(|slash| slash + 1),
        };
        let end = at + 2 + length.unwrap_or(rest.len());
        self.lexed.comments.push(at..end);
        end
    }

    fn string_end(&self, start: usize) -> usize {
        const MAX_DELIMITER_BYTES: usize = 17;
        let (quote, rest) = (self.bytes[start], &self.bytes[start + 1..]);
        let is_raw = quote == b'"' && self.bytes[..start].ends_with(b"R");
        let opening = || {
            rest.iter()
                .take(MAX_DELIMITER_BYTES)
                .position(|&byte| !is_word(byte))
                .filter(|&at| rest[at] == b'(')
        };
        if let Some(length) = is_raw.then(opening).flatten() {
            let closing = [b")", &rest[..length], b"\""].concat();
            return memchr::memmem::find(rest, &closing)
                .map_or(self.bytes.len(), |at| start + 1 + at + closing.len());
        }
        let mut at = start + 1;
        while let Some(&byte) = self.bytes.get(at) {
            match byte {
                b'\\' => at += 2,
                b'\n' => return at,
                _ if byte == quote => return at + 1,
                _ => at += 1,
            }
        }
        self.bytes.len()
    }

    fn directive(&mut self, start: usize) -> usize {
        let word = self.word_after(start + 1);
        let argument = self.word_after(word.end);
        let end = self.directive_end(word.end);
        let is_dead = self.conditionals.last().is_some_and(|conditional| conditional.is_dead);
        match &self.source[word] {
            "define" if !is_dead && !argument.is_empty() => {
                let value = self.source[argument.end..end].trim_start();
                let is_flag = value.is_empty() || value.starts_with('/') || value.trim_end() == "1";
                if !(is_flag && self.source[argument.clone()] == *self.guard) {
                    self.lexed.defines.push(Define { range: start..end, name: argument });
                }
            }
            "include" | "import" | "include_next" if !is_dead && argument.start < end => {
                let quoted = self.source[argument.start..end].strip_prefix(['"', '<']);
                let length = quoted.and_then(|path| path.find(['"', '>']));
                self.lexed
                    .includes
                    .extend(length.map(|length| argument.start + 1..argument.start + 1 + length));
            }
            keyword @ ("if" | "ifdef" | "ifndef") => {
                let condition = &self.source[argument.start..end];
                self.guard = match condition.strip_prefix("!defined") {
                    Some(rest) => {
                        rest.trim_start_matches(['(', ' ']).split([')', ' ']).next().unwrap_or_default()
                    }
                    None if keyword == "ifndef" => &self.source[argument.clone()],
                    None => "",
                };
                let is_dead = is_dead || &self.source[argument] == "0" && !condition.contains("||");
                let (tokens, depth) = (self.lexed.tokens.len(), self.open_brackets.len());
                self.conditionals.push(Conditional {
                    tokens,
                    depth,
                    is_inside_skipped: self.is_skipping,
                    is_dead,
                });
                self.is_skipping |= is_dead;
            }
            "else" | "elif" | "elifdef" | "elifndef" => self.next_branch(),
            "endif" => {
                self.is_skipping = self.conditionals.pop().is_some_and(|closed| closed.is_inside_skipped)
            }
            _ => {}
        }
        end
    }

    /// Enters an `#else`. It is skipped if the branch before it ended inside a declaration, since both would not parse.
    fn next_branch(&mut self) {
        let Some(conditional) = self.conditionals.last_mut().filter(|open| !open.is_inside_skipped) else {
            return;
        };
        let last = self.lexed.tokens[conditional.tokens..].last();
        let is_whole = self.open_brackets.len() == conditional.depth
            && last.is_none_or(|last| b";},".contains(&last.kind));
        conditional.is_dead = false;
        self.is_skipping = !is_whole;
    }

    /// The end of the logical line, which a block comment can carry past a line break.
    fn directive_end(&mut self, mut at: usize) -> usize {
        while let Some(found) = memchr::memchr3(b'\n', b'/', b'"', &self.bytes[at..]) {
            at += found;
            at = match (self.bytes[at], self.bytes.get(at + 1)) {
                (b'\n', _) if self.bytes[at - 1] != b'\\' => return at,
                (b'/', Some(b'*' | b'/')) => self.comment(at),
                (b'"', _) => self.string_end(at),
                _ => at + 1,
            };
        }
        self.bytes.len()
    }

    fn word_after(&self, at: usize) -> Range<usize> {
        let start = self.run_end(at, |byte| byte == b' ' || byte == b'\t');
        start..self.run_end(start, is_word)
    }

    fn run_end(&self, start: usize, belongs: impl Fn(u8) -> bool) -> usize {
        self.bytes[start..]
            .iter()
            .position(|&byte| !belongs(byte))
            .map_or(self.bytes.len(), |length| start + length)
    }
}

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}
