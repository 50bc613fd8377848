//! The scan itself: words, marks, comments and brackets.

use memchr::memchr;

use super::{
    kinds::{ARROW, DEFINE, DOTS, LITERAL, OPERATOR, STRING, WORD, closer_of},
    lexicon::{self, Lexicon, Quote},
    lines::Lines,
    templates::Template,
    tokens::{Token, Tokens},
};
use crate::{
    language::{CommentMarks, Language},
    text::path,
};

pub(super) struct Scanner<'s> {
    pub tokens: Tokens<'s>,
    pub lexicon: &'static Lexicon,
    pub bytes: &'s [u8],
    pub at: usize,
    pub is_line_start: bool,
    /// The open brackets, each with what goes on after it.
    pub open: Vec<(usize, Then)>,
    /// The word that ends the here-document which starts on the next line.
    pub heredoc: Option<&'s [u8]>,
    template: Option<&'static Template>,
    comments: &'static CommentMarks,
    /// The bytes that may start something which the lexicon lists.
    is_listed: [bool; 256],
    has_tags: bool,
    /// Whether a declaration closes the brackets that are open before it.
    is_recovering: bool,
}

/// What a bracket interrupts, and so what goes on once it closes.
#[derive(Clone, Copy)]
pub(super) enum Then {
    Code,
    String(&'static Quote),
    /// A tag's attributes, or the text between tags, inside so many elements.
    Attributes(usize),
    Children(usize),
}

impl<'s> Scanner<'s> {
    pub fn new(language: Language, file: &str, source: &'s str, is_recovering: bool) -> Self {
        let lexicon = lexicon::of(language);
        let comments = lexicon.comments.as_ref().unwrap_or(&language.row().comments);
        let template = Template::of(language, file);
        // In these, `<Type>value` is a cast.
        let has_casts = matches!(path::extension(file), "ts" | "mts" | "cts" | "vue" | "svelte");
        let has_tags = lexicon.has_tags && !has_casts;
        let mut is_listed = [false; 256];
        let openers = (comments.openers().chain(lexicon.quotes.iter().map(|quote| quote.opener)))
            .chain(lexicon.marks.iter().map(|&(mark, _)| mark))
            .chain([lexicon.heredoc]);
        let flagged = [(has_tags, b'<'), (lexicon.has_regexes, b'/'), (lexicon.has_characters, b'\'')];
        (openers.filter_map(|opener| opener.bytes().next()).chain(lexicon.word_starts.bytes()))
            .chain(flagged.into_iter().filter_map(|(is_set, byte)| is_set.then_some(byte)))
            .for_each(|byte| is_listed[usize::from(byte)] = true);
        let tokens = Tokens {
            language,
            source,
            list: Vec::with_capacity(source.len() / 5),
            comments: Vec::new(),
            lines: Lines::new(source),
            is_broken: is_recovering,
        };
        Self {
            tokens,
            lexicon,
            bytes: source.as_bytes(),
            at: 0,
            is_line_start: true,
            open: Vec::new(),
            heredoc: None,
            template,
            comments,
            is_listed,
            has_tags,
            is_recovering,
        }
    }

    pub fn run(mut self) -> Tokens<'s> {
        match self.template {
            Some(template) => self.template_code(template),
            None => while self.step() {},
        }
        self.abandon_brackets(0);
        self.tokens
    }

    /// Reads the next token or gap, and says whether there was one.
    #[inline(always)]
    pub fn step(&mut self) -> bool {
        let start = self.at;
        let Some(&byte) = self.bytes.get(start) else { return false };
        if self.is_listed[usize::from(byte)] && self.listed(byte) {
            return true;
        }
        self.at += 1;
        match (byte, self.peek(0)) {
            (b' ' | b'\t' | b'\r' | b'\x0c', _) => self.skip_while(|byte| byte == b' '),
            (b'\n', _) => {
                if let Some(end) = self.heredoc.take() {
                    self.heredoc_text(end);
                }
                self.is_line_start |= !self.lexicon.joins_lines || self.open.is_empty();
            }
            (b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., _) => self.word(start),
            (b'0'..=b'9', _) => {
                self.skip_while(is_word_byte);
                self.push(LITERAL, start);
            }
            (b'(' | b'[' | b'{', _) => self.open_bracket(byte, start, Then::Code),
            (b')' | b']' | b'}', _) => match self.close_bracket(byte, start) {
                Then::Code => {}
                Then::String(quote) => self.string_text(self.at, quote, true, LITERAL),
                then => self.markup(then),
            },
            (b'\\', b'\n') => self.at += 1,
            (b':', _) if matches!(self.open.last(), Some((_, Then::String(Quote { field: "{", .. })))) => {
                self.format_spec(start)
            }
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
        true
    }

    pub fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    pub fn is_at(&self, text: &str) -> bool {
        !text.is_empty()
            && self.peek(0) == text.as_bytes()[0]
            && self.bytes[self.at..].starts_with(text.as_bytes())
    }

    pub fn skip_while(&mut self, matches: impl Fn(u8) -> bool) {
        self.at += self.bytes[self.at..].iter().take_while(|&&byte| matches(byte)).count();
    }

    pub fn push(&mut self, kind: u8, start: usize) {
        let partner = self.tokens.list.len() as u32;
        let starts_line = std::mem::take(&mut self.is_line_start);
        self.tokens.list.push(Token { kind, starts_line, start: start as u32, end: self.at as u32, partner });
    }

    pub fn open_bracket(&mut self, bracket: u8, start: usize, then: Then) {
        self.open.push((self.tokens.list.len(), then));
        self.push(bracket, start);
    }

    pub fn close_bracket(&mut self, bracket: u8, start: usize) -> Then {
        /// How many unclosed brackets a closer may pass over on the way to its own.
        const REACH: usize = 4;
        let is_mine = |&(opener, _): &(usize, _)| closer_of(self.tokens.list[opener].kind) == bracket;
        let Some(passed) = self.open.iter().rev().take(REACH).position(is_mine) else {
            self.tokens.is_broken = true;
            self.push(bracket, start);
            return Then::Code;
        };
        self.abandon_brackets(self.open.len() - passed);
        let closer = self.tokens.list.len();
        self.push(bracket, start);
        let Some((opener, then)) = self.open.pop() else { return Then::Code };
        self.tokens.list[opener].partner = closer as u32;
        self.tokens.list[closer].partner = opener as u32;
        then
    }

    /// Reads what the lexicon lists that starts here with `byte`, and says whether anything does.
    fn listed(&mut self, byte: u8) -> bool {
        let (start, lexicon) = (self.at, self.lexicon);
        let may_comment =
            !lexicon.spaces_comments || start == 0 || self.bytes[start - 1].is_ascii_whitespace();
        if let Some(&marks) = self.comments.block.iter().find(|(opener, _)| self.is_at(opener)) {
            self.block_comment(marks);
        } else if may_comment && self.comments.line.iter().any(|opener| self.is_at(opener)) {
            self.at = memchr(b'\n', &self.bytes[start..]).map_or(self.bytes.len(), |length| start + length);
            self.tokens.comments.push(start..self.at);
        } else if byte == b'\'' && lexicon.has_characters {
            self.character_or_lifetime();
        } else if self.string(start, lexicon.field_prefixes.is_empty()) {
            return true;
        } else if let Some(&(mark, kind)) = lexicon.marks.iter().find(|(mark, _)| self.is_at(mark)) {
            self.at += mark.len();
            self.push(kind, start);
        } else if lexicon.word_starts.as_bytes().contains(&byte) {
            self.at += 1;
            self.word(start);
        } else {
            return match byte {
                b'/' => lexicon.has_regexes && self.regex(),
                b'<' => self.heredoc_start() || self.has_tags && self.element(),
                _ => false,
            };
        }
        true
    }

    /// Whether an operand is due, rather than an operator.
    pub fn expects_operand(&self) -> bool {
        const OPERATORS: [&str; 9] =
            ["return", "case", "default", "yield", "await", "typeof", "when", "if", "unless"];
        let last = self.tokens.list.len().wrapping_sub(1);
        match self.tokens.kind(last) {
            WORD => OPERATORS.contains(&self.tokens.text(last)),
            kind => !matches!(kind, b')' | b']' | b'}' | b'<' | LITERAL | STRING),
        }
    }

    fn pair(&mut self, kind: u8, start: usize) {
        self.at += 1;
        self.push(kind, start);
    }

    fn word(&mut self, start: usize) {
        let lexicon = self.lexicon;
        self.skip_while(is_word_byte);
        while lexicon.has_hyphens && self.peek(0) == b'-' && is_word_byte(self.peek(1)) {
            self.at += 1;
            self.skip_while(is_word_byte);
        }
        match self.peek(0) {
            b'"' | b'\'' | b'#' if self.prefixed_string(start) => return,
            b'$' if lexicon.word_starts.contains('$') => {
                self.skip_while(|byte| is_word_byte(byte) || byte == b'$')
            }
            mark @ (b'?' | b'!') if lexicon.word_ends.as_bytes().contains(&mark) && self.peek(1) != b'=' => {
                self.at += 1
            }
            _ => {}
        }
        if self.is_recovering && self.tokens.is_declaration_at(start..self.at) {
            self.abandon_brackets(0);
            let last = self.tokens.list.last();
            self.is_line_start |=
                last.is_none_or(|last| self.bytes[last.end as usize..start].contains(&b'\n'));
        }
        self.push(WORD, start);
    }

    /// Ends all but the first `kept` open brackets at the latest token.
    fn abandon_brackets(&mut self, kept: usize) {
        for (opener, _) in self.open.drain(kept..) {
            self.tokens.list[opener].partner = self.tokens.list.len() as u32 - 1;
            self.tokens.is_broken = true;
        }
    }

    fn block_comment(&mut self, (opener, closer): (&str, &str)) {
        let (start, mut depth) = (self.at, 1);
        self.at += opener.len();
        while depth > 0 && self.at < self.bytes.len() {
            let (step, length) = match () {
                () if self.is_at(closer) => (-1, closer.len()),
                () if self.lexicon.nests_comments && self.is_at(opener) => (1, opener.len()),
                () => (0, 1),
            };
            depth += step;
            self.at += length;
        }
        self.tokens.is_broken |= depth > 0;
        self.tokens.comments.push(start..self.at);
    }
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}
