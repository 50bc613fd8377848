//! Code in pages, and elements in code, as in JSX.
//!
//! A tag becomes a pair of brackets that holds its name and attributes. The text between tags is passed over.

use memchr::memmem;

use super::{
    kinds::{ATTRIBUTE, STRING, TAG, TAG_END, WORD},
    scanner::{Scanner, Then, is_word_byte},
    templates::{Part, Template},
};

/// How far a closing tag is looked for, to tell `<T>(text)</T>` from `<T>(parameter: T)`.
const MAX_CLOSER_DISTANCE: usize = 2000;

impl Scanner<'_> {
    /// Reads an element as far as its first code, if the `<` here starts one.
    pub fn element(&mut self) -> bool {
        let rest = &self.bytes[self.at + 1..];
        let (name, after) = rest.split_at(rest.iter().take_while(|&&byte| is_word_byte(byte)).count());
        let near = &after[..after.len().min(MAX_CLOSER_DISTANCE)];
        let is_generic = after.starts_with(b",")
            || after.starts_with(b" extends ")
            || after.starts_with(b" = ")
            || after.starts_with(b">(") && memmem::find(near, &[b"</", name].concat()).is_none();
        let is_element =
            (!name.is_empty() || after.starts_with(b">")) && !is_generic && self.expects_operand();
        if is_element {
            let then = self.tag(0);
            self.markup(then);
        }
        is_element
    }

    /// Goes on until code starts: inside braces, or after the outermost element.
    pub fn markup(&mut self, mut then: Then) {
        while self.at < self.bytes.len() {
            let start = self.at;
            then = match (then, self.peek(0), self.peek(1)) {
                (Then::Code | Then::String(_) | Then::Children(0), ..) => return,
                (_, b'{', _) => {
                    self.at += 1;
                    return self.open_bracket(b'{', start, then);
                }
                (Then::Children(depth), b'<', _) => self.tag(depth),
                (Then::Children(_), ..) => {
                    self.skip_while(|byte| byte != b'<' && byte != b'{');
                    then
                }
                (Then::Attributes(depth), b'/', b'>') => self.end_tag(2, depth.saturating_sub(1)),
                (Then::Attributes(depth), b'>', _) => self.end_tag(1, depth),
                (Then::Attributes(_), ..) => {
                    self.attribute_part();
                    then
                }
            };
        }
    }

    /// Reads the `<` and the name of a tag inside `depth` elements.
    fn tag(&mut self, depth: usize) -> Then {
        let (start, closes) = (self.at, self.peek(1) == b'/');
        self.at += 1 + usize::from(closes);
        self.open_bracket(TAG, start, Then::Code);
        while is_word_byte(self.peek(0)) {
            let start = self.at;
            self.skip_while(|byte| is_word_byte(byte) || byte == b'-');
            self.push(WORD, start);
            if self.peek(0) == b'.' {
                self.at += 1;
                self.push(b'.', self.at - 1);
            }
        }
        Then::Attributes(if closes { depth.saturating_sub(1) } else { depth + 1 })
    }

    fn end_tag(&mut self, length: usize, depth: usize) -> Then {
        self.at += length;
        self.close_bracket(TAG_END, self.at - length);
        Then::Children(depth)
    }

    fn attribute_part(&mut self) {
        let (start, byte, next) = (self.at, self.peek(0), self.peek(1));
        self.at += 1;
        match byte {
            b'"' | b'\'' => {
                self.skip_while(|other| other != byte);
                self.at = self.bytes.len().min(self.at + 1);
                self.push(STRING, start);
            }
            b'=' => self.push(byte, start),
            b'/' if next == b'/' => {
                self.skip_while(|byte| byte != b'\n');
                self.tokens.comments.push(start..self.at);
            }
            // Type arguments.
            b'<' => {
                while self.at < self.bytes.len() && self.peek(0) != b'>' {
                    let start = self.at;
                    self.skip_while(is_word_byte);
                    if self.at > start { self.push(WORD, start) } else { self.at += 1 }
                }
                self.skip_while(|byte| byte == b'>');
            }
            _ if is_word_byte(byte) => {
                self.skip_while(|byte| is_word_byte(byte) || byte == b'-');
                self.push(ATTRIBUTE, start);
            }
            _ => {}
        }
    }

    /// Reads the parts of a page that are code.
    pub fn template_code(&mut self, template: &Template) {
        while let Some((end, part)) = template.next(self.bytes, self.at) {
            (self.at, self.is_line_start) = (end, true);
            let depth = self.open.len();
            match part {
                Part::Skipped(closer) => {
                    let length = memmem::find(&self.bytes[end..], closer.as_bytes());
                    self.at = length.map_or(self.bytes.len(), |length| end + length + closer.len());
                }
                Part::Code(closer) => while !self.is_at(closer) && self.step() {},
                Part::Bracket => {
                    self.at -= 1;
                    while self.step() && self.open.len() > depth {}
                }
                Part::Paragraph => {
                    self.at = memchr::memrchr(b'\n', &self.bytes[..end]).map_or(0, |newline| newline + 1);
                    while !self.is_at("\n\n") && !self.is_at("\n\r\n") && self.step() {}
                }
                Part::Name => {
                    self.at -= 1;
                    let goes_on = |scanner: &Self| match scanner.peek(0) {
                        b'.' => is_word_byte(scanner.peek(1)),
                        byte => is_word_byte(byte) || byte == b'(' || scanner.open.len() > depth,
                    };
                    while self.step() && goes_on(self) {}
                }
            }
        }
    }
}
