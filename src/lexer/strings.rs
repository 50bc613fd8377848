//! Strings, characters, here-documents and regular expressions.

use memchr::memmem;

use super::{
    kinds::{LITERAL, STRING, closer_of},
    lexicon::Quote,
    scanner::{Scanner, Then, is_word_byte},
};

static CHARACTER: Quote =
    Quote { opener: "'", closer: "'", field: "", spans_lines: false, has_escapes: true };

/// Looking no further for the end of a regular expression keeps a line of slashes linear.
const MAX_REGEX_BYTES: usize = 1000;

impl<'s> Scanner<'s> {
    /// Reads the string whose quotes open here, if any do. Its token starts at `start`.
    pub fn string(&mut self, start: usize, may_have_fields: bool) -> bool {
        let Some(quote) = self.lexicon.quotes.iter().find(|quote| self.is_at(quote.opener)) else {
            return false;
        };
        self.at += quote.opener.len();
        self.string_text(start, quote, may_have_fields, STRING);
        true
    }

    /// Reads a string if the word from `start` is its prefix.
    pub fn prefixed_string(&mut self, start: usize) -> bool {
        let (word, lexicon) = (&self.tokens.source[start..self.at], self.lexicon);
        if !lexicon.raw_prefixes.contains(&word) {
            let is_prefix =
                word.len() <= 2 && word.chars().all(|letter| lexicon.string_prefixes.contains(letter));
            return is_prefix
                && self.string(start, word.contains(|letter| lexicon.field_prefixes.contains(letter)));
        }
        let hashes = self.at;
        self.skip_while(|byte| byte == b'#');
        if self.peek(0) != b'"' {
            // A raw identifier, such as `r#type`.
            self.skip_while(is_word_byte);
            return false;
        }
        let end = [b"\"", &self.bytes[hashes..self.at]].concat();
        let length = memmem::find(&self.bytes[self.at + 1..], &end);
        self.tokens.is_broken |= length.is_none();
        self.at = length.map_or(self.bytes.len(), |length| self.at + 1 + length + end.len());
        self.push(STRING, start);
        true
    }

    /// Reads to the closing quotes, which make it a token of this `kind`, or to the next field.
    pub fn string_text(&mut self, start: usize, quote: &'static Quote, may_have_fields: bool, kind: u8) {
        let field = if may_have_fields { quote.field } else { "" };
        let stops = [quote.closer.as_bytes()[0], field.bytes().next().unwrap_or(b'\n')];
        loop {
            self.skip_while(|byte| byte != stops[0] && byte != stops[1] && byte != b'\\' && byte != b'\n');
            if self.at == self.bytes.len() || self.peek(0) == b'\n' && !quote.spans_lines {
                self.tokens.is_broken = true;
                break;
            }
            if self.is_at(quote.closer) {
                self.at += quote.closer.len();
                break;
            }
            let is_escape = match (self.peek(0), self.peek(1)) {
                (b'{', b'{') => field == "{",
                _ if self.is_at(field) => {
                    self.at += field.bytes().position(|byte| closer_of(byte) != 0).unwrap_or_default();
                    self.push(LITERAL, start);
                    self.at += 1;
                    return self.open_bracket(self.bytes[self.at - 1], self.at - 1, Then::String(quote));
                }
                (byte, next) => byte == b'\\' && quote.has_escapes && next != b'{',
            };
            self.at = self.bytes.len().min(self.at + 1 + usize::from(is_escape));
        }
        self.push(kind, start);
    }

    /// Reads the `:>10` of a string's field, in which `#` and quotes are plain characters.
    pub fn format_spec(&mut self, start: usize) {
        let mut depth = 0;
        while self.at < self.bytes.len() && (depth > 0 || !matches!(self.peek(0), b'}' | b'\n')) {
            depth += i32::from(self.peek(0) == b'{') - i32::from(self.peek(0) == b'}');
            self.at += 1;
        }
        self.push(LITERAL, start);
    }

    pub fn character_or_lifetime(&mut self) {
        let start = self.at;
        self.at += 1;
        let width = self.tokens.source[self.at..].chars().next().map_or(0, char::len_utf8);
        if self.peek(0) == b'\\' || self.peek(width) == b'\'' {
            return self.string_text(start, &CHARACTER, false, STRING);
        }
        self.skip_while(is_word_byte);
        self.push(LITERAL, start);
    }

    /// Reads a regular expression, if the `/` here starts one.
    pub fn regex(&mut self) -> bool {
        let (start, mut length, mut is_in_class) = (self.at, 1, false);
        while self.expects_operand() && length < MAX_REGEX_BYTES {
            match self.peek(length) {
                0 | b'\n' => break,
                b'\\' => length += 1,
                byte @ (b'[' | b']') => is_in_class = byte == b'[',
                b'/' if !is_in_class => {
                    self.at += length + 1;
                    self.skip_while(is_word_byte);
                    self.push(LITERAL, start);
                    return true;
                }
                _ => {}
            }
            length += 1;
        }
        false
    }

    /// Reads `<<~END` and its like. The text follows the current line.
    pub fn heredoc_start(&mut self) -> bool {
        if !self.is_at(self.lexicon.heredoc) {
            return false;
        }
        let (start, rest) = (self.at, &self.bytes[self.at + self.lexicon.heredoc.len()..]);
        let is_quote = |byte: &u8| b"'\"".contains(byte);
        let marks = rest.iter().take(2).take_while(|byte| is_quote(byte) || b"~-".contains(byte)).count();
        if !rest.get(marks).is_some_and(u8::is_ascii_uppercase) {
            return false;
        }
        let length = rest[marks..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        self.heredoc = Some(&rest[marks..marks + length]);
        self.at += self.lexicon.heredoc.len() + marks + length;
        self.at += usize::from(rest[..marks].iter().any(is_quote) && is_quote(&self.peek(0)));
        self.push(LITERAL, start);
        true
    }

    /// Passes over the lines up to the one that starts with `end`, and over that word.
    pub fn heredoc_text(&mut self, end: &[u8]) {
        while self.at < self.bytes.len() {
            self.skip_while(|byte| byte.is_ascii_whitespace());
            if self.bytes[self.at..].starts_with(end) && !is_word_byte(self.peek(end.len())) {
                self.at += end.len();
                return;
            }
            self.skip_while(|byte| byte != b'\n');
        }
    }
}
