//! One pass over Python, Go or Rust that finds words, literals, comments and matching brackets.

use memchr::{memchr, memmem};

use super::tokens::{
    ARROW, DEFINE, DOTS, Dialect, LITERAL, OPERATOR, PATH, STRING, Token, Tokens, WORD, closer_of,
};
use crate::extract::assemble::Lines;

/// Scans `source`. If its brackets do not balance, it is scanned again with every declaration closing the
/// brackets left open before it, so that the damage stays in one place.
pub fn scan(dialect: Dialect, source: &str) -> Tokens<'_> {
    let tokens = Lexer::new(dialect, source, false).run();
    if tokens.is_broken { Lexer::new(dialect, source, true).run() } else { tokens }
}

struct Lexer<'s> {
    tokens: Tokens<'s>,
    bytes: &'s [u8],
    at: usize,
    is_recovering: bool,
    is_line_start: bool,
    /// The open brackets. One that opens a field of a Python f-string has that string's quotes.
    open: Vec<(usize, Option<Quotes>)>,
}

#[derive(Clone, Copy)]
struct Quotes {
    mark: u8,
    is_triple: bool,
    has_fields: bool,
}

impl<'s> Lexer<'s> {
    fn new(dialect: Dialect, source: &'s str, is_recovering: bool) -> Self {
        let bytes = source.as_bytes();
        let tokens = Tokens {
            dialect,
            source,
            list: Vec::with_capacity(source.len() / 5),
            comments: Vec::new(),
            lines: Lines::new(source),
            is_broken: is_recovering,
        };
        Self { tokens, bytes, at: 0, is_recovering, is_line_start: true, open: Vec::new() }
    }

    fn run(mut self) -> Tokens<'s> {
        let dialect = self.tokens.dialect;
        let is_python = dialect == Dialect::Python;
        while let Some(&byte) = self.bytes.get(self.at) {
            let start = self.at;
            self.at += 1;
            match (byte, self.peek(0)) {
                (b' ' | b'\t' | b'\r' | b'\x0c', _) => self.skip_while(|byte| byte == b' '),
                (b'\n', _) => self.is_line_start |= !is_python || self.open.is_empty(),
                (b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., _) => self.word(start),
                (b'0'..=b'9', _) => {
                    self.skip_while(is_word_byte);
                    self.push(LITERAL, start);
                }
                (b'(' | b'[' | b'{', _) => self.open_bracket(byte, start, None),
                (b')' | b']' | b'}', _) => self.close_bracket(byte, start),
                (b'\\', b'\n') => self.at += 1,
                (b'#', _) if is_python => self.line_comment(start),
                (b'/', b'/') if !is_python => self.line_comment(start),
                (b'/', b'*') if !is_python => self.block_comment(start),
                (b'\'', _) if dialect == Dialect::Rust => self.character_or_lifetime(start),
                (b'"' | b'\'', _) => self.string(start, byte, false),
                (b'`', _) if dialect == Dialect::Go => self.raw_string(start, b"`"),
                (b':', _) if matches!(self.open.last(), Some((_, Some(_)))) => self.format_spec(start),
                (b':', b':') if dialect == Dialect::Rust => self.pair(PATH, start),
                (b':', b'=') => self.pair(DEFINE, start),
                (b'-' | b'=', b'>') => self.pair(ARROW, start),
                (b'=' | b'!' | b'<' | b'>' | b'+' | b'-' | b'*' | b'/' | b'|' | b'&' | b'%' | b'^', b'=') => {
                    self.pair(OPERATOR, start);
                }
                (b'.', b'.') => {
                    self.skip_while(|byte| byte == b'.');
                    self.push(DOTS, start);
                }
                _ => self.push(byte, start),
            }
        }
        self.abandon_brackets(0);
        self.tokens
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn skip_while(&mut self, matches: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| matches(byte)).count();
    }

    fn push(&mut self, kind: u8, start: usize) {
        let partner = self.tokens.list.len() as u32;
        let starts_line = std::mem::take(&mut self.is_line_start);
        self.tokens.list.push(Token { kind, starts_line, start: start as u32, end: self.at as u32, partner });
    }

    fn pair(&mut self, kind: u8, start: usize) {
        self.at += 1;
        self.push(kind, start);
    }

    fn word(&mut self, start: usize) {
        self.skip_while(is_word_byte);
        let (word, next) = (&self.bytes[start..self.at], self.peek(0));
        match (self.tokens.dialect, next) {
            (Dialect::Python, b'"' | b'\'')
                if word.len() <= 2 && word.iter().all(|byte| b"rbuftRBUFT".contains(byte)) =>
            {
                self.at += 1;
                return self.string(start, next, word.iter().any(|byte| b"ftFT".contains(byte)));
            }
            (Dialect::Rust, b'"' | b'#') if matches!(word, b"r" | b"br" | b"cr") => {
                let hashes_start = self.at;
                self.skip_while(|byte| byte == b'#');
                if self.peek(0) == b'"' {
                    let end = [b"\"", &self.bytes[hashes_start..self.at]].concat();
                    self.at += 1;
                    return self.raw_string(start, &end);
                }
                // A raw identifier, such as `r#type`.
                self.skip_while(is_word_byte);
            }
            _ => {}
        }
        if self.is_recovering && self.tokens.is_declaration_at(start..self.at) {
            self.abandon_brackets(0);
            self.is_line_start |= self
                .tokens
                .list
                .last()
                .is_none_or(|last| self.bytes[last.end as usize..start].contains(&b'\n'));
        }
        self.push(WORD, start);
    }

    fn open_bracket(&mut self, bracket: u8, start: usize, quotes: Option<Quotes>) {
        self.open.push((self.tokens.list.len(), quotes));
        self.push(bracket, start);
    }

    fn close_bracket(&mut self, bracket: u8, start: usize) {
        /// How many unclosed brackets a closer may pass over on the way to its own.
        const REACH: usize = 4;
        let is_mine = |&(opener, _): &(usize, _)| closer_of(self.tokens.list[opener].kind) == bracket;
        let Some(passed) = self.open.iter().rev().take(REACH).position(is_mine) else {
            self.tokens.is_broken = true;
            return self.push(bracket, start);
        };
        self.abandon_brackets(self.open.len() - passed);
        let closer = self.tokens.list.len();
        self.push(bracket, start);
        let Some((opener, quotes)) = self.open.pop() else { return };
        self.tokens.list[opener].partner = closer as u32;
        self.tokens.list[closer].partner = opener as u32;
        if let Some(quotes) = quotes {
            self.string_text(self.at, quotes);
        }
    }

    /// Ends all but the first `kept` open brackets at the latest token.
    fn abandon_brackets(&mut self, kept: usize) {
        for (opener, _) in self.open.drain(kept..) {
            self.tokens.list[opener].partner = self.tokens.list.len() as u32 - 1;
            self.tokens.is_broken = true;
        }
    }

    fn line_comment(&mut self, start: usize) {
        self.at = memchr(b'\n', &self.bytes[start..]).map_or(self.bytes.len(), |length| start + length);
        self.tokens.comments.push(start..self.at);
    }

    fn block_comment(&mut self, start: usize) {
        self.at += 1;
        let mut depth = 1;
        while depth > 0 && self.at < self.bytes.len() {
            let step = match (self.peek(0), self.peek(1)) {
                (b'*', b'/') => -1,
                (b'/', b'*') if self.tokens.dialect == Dialect::Rust => 1,
                _ => 0,
            };
            depth += step;
            self.at += if step == 0 { 1 } else { 2 };
        }
        self.tokens.is_broken |= depth > 0;
        self.tokens.comments.push(start..self.at);
    }

    fn character_or_lifetime(&mut self, start: usize) {
        let width = self.tokens.source[self.at..].chars().next().map_or(0, char::len_utf8);
        if self.peek(0) == b'\\' || self.peek(width) == b'\'' {
            return self.string(start, b'\'', false);
        }
        self.skip_while(is_word_byte);
        self.push(LITERAL, start);
    }

    fn raw_string(&mut self, start: usize, end: &[u8]) {
        let length = memmem::find(&self.bytes[self.at..], end);
        self.tokens.is_broken |= length.is_none();
        self.at = length.map_or(self.bytes.len(), |length| self.at + length + end.len());
        self.push(STRING, start);
    }

    fn string(&mut self, start: usize, mark: u8, has_fields: bool) {
        let is_triple =
            self.tokens.dialect == Dialect::Python && self.peek(0) == mark && self.peek(1) == mark;
        self.at += if is_triple { 2 } else { 0 };
        self.string_text(start, Quotes { mark, is_triple, has_fields });
    }

    /// Reads to the closing quotes, or to the next field of an f-string.
    fn string_text(&mut self, start: usize, quotes: Quotes) {
        let Quotes { mark, is_triple, has_fields } = quotes;
        let spans_lines = is_triple || self.tokens.dialect == Dialect::Rust && mark == b'"';
        loop {
            self.skip_while(|byte| byte != mark && !matches!(byte, b'\\' | b'\n' | b'{'));
            match (self.peek(0), self.peek(1)) {
                (byte, _) if self.at == self.bytes.len() || byte == b'\n' && !spans_lines => {
                    self.tokens.is_broken = true;
                    break;
                }
                (b'\\', next) if next != b'{' => self.at = self.bytes.len().min(self.at + 2),
                (b'{', b'{') => self.at += 2,
                (b'{', _) if has_fields => {
                    self.push(LITERAL, start);
                    self.at += 1;
                    return self.open_bracket(b'{', self.at - 1, Some(quotes));
                }
                (byte, next) if byte == mark && (!is_triple || next == mark && self.peek(2) == mark) => {
                    self.at += if is_triple { 3 } else { 1 };
                    break;
                }
                _ => self.at += 1,
            }
        }
        self.push(if has_fields { LITERAL } else { STRING }, start);
    }

    /// Reads the `:>10` of an f-string's field, in which `#` and quotes are plain characters.
    fn format_spec(&mut self, start: usize) {
        let mut depth = 0;
        while self.at < self.bytes.len() && (depth > 0 || !matches!(self.peek(0), b'}' | b'\n')) {
            depth += i32::from(self.peek(0) == b'{') - i32::from(self.peek(0) == b'}');
            self.at += 1;
        }
        self.push(LITERAL, start);
    }
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}
