//! Masks the heads and ends of namespaces, classes, structs and enums.

use std::ops::Range;

use super::{
    head::is_macro_like,
    lexer::{STRING, WORD},
    masker::Masker,
};

/// Types and namespaces nested deeper than this are skipped like bodies.
const MAX_NESTING: usize = 32;

impl Masker<'_> {
    /// Enters the namespace or type whose `{` is at `head.end`, if that is what it is.
    pub fn open_container(&mut self, head: Range<usize>) -> Option<usize> {
        if self.containers.len() >= MAX_NESTING {
            self.is_too_deep = true;
            return None;
        }
        let is_linkage =
            head.len() >= 2 && self.word(head.end - 2) == "extern" && self.kind(head.end - 1) == STRING;
        let is_keyword = |&at: &usize| match self.word(at) {
            "struct" | "union" | "enum" => true,
            "class" | "namespace" => self.is_cpp,
            _ => false,
        };
        let keyword = if is_linkage {
            head.end - 2
        } else {
            self.top_level_outside_angles(head.clone()).find(is_keyword)?
        };
        let is_scoped_enum =
            self.word(keyword) == "enum" && ["class", "struct"].contains(&self.word(keyword + 1));
        let first = keyword + 1 + usize::from(is_scoped_enum);
        let bases = self
            .top_level_outside_angles(first..head.end)
            .find(|&at| self.kind(at) == b':')
            .unwrap_or(head.end);

        let names = if is_linkage { Vec::new() } else { self.possible_names(first..bases)? };
        let plain: Vec<_> = names.iter().filter(|name| !is_macro_like(self.word(name.start))).collect();
        if plain.len() > 1 && bases == head.end && self.word(keyword) != "class" && !self.is_cpp {
            return None;
        }
        let name = plain.last().copied().or(names.last()).cloned().unwrap_or(first..first);

        let typedef = self.top_level(head.start..keyword).find(|&at| self.word(at) == "typedef");
        if let Some(at) = typedef {
            self.keep(at..at + 1);
        }
        self.keep(keyword..if is_linkage { head.end } else { keyword + 1 });
        self.keep(name.clone());
        self.keep(head.end..head.end + 1);
        if self.word(keyword) == "enum" {
            return Some(self.enumerators(head.end));
        }
        self.keep(bases..head.end);
        let last_part = self.top_level_outside_angles(name).filter(|&at| self.kind(at) == WORD).last();
        let is_type = !is_linkage && self.word(keyword) != "namespace";
        self.containers.push(if is_type { last_part.map_or("_", |at| self.word(at)) } else { "" });
        Some(head.end + 1)
    }

    /// The name and the bare macros in `tokens`, which follow a keyword such as `struct`. `None` if anything else
    /// but attributes stands there, as in a function that returns a struct.
    fn possible_names(&self, tokens: Range<usize>) -> Option<Vec<Range<usize>>> {
        let (mut names, mut at) = (Vec::new(), tokens.start);
        while at < tokens.end {
            let end = if self.kind(at) == WORD { self.name_end(at, tokens.end) } else { at };
            let is_attribute = match self.kind(end) {
                b'(' => {
                    is_macro_like(self.word(at)) && (names.is_empty() || !self.looks_like_parameters(end))
                        || self.word(at) == "alignas"
                }
                b'[' => self.kind(end + 1) == b'[' && end == at,
                _ => false,
            };
            if is_attribute {
                at = self.after(end);
            } else if end == at {
                return None;
            } else {
                names.extend((self.word(at) != "final").then_some(at..end));
                at = end;
            }
        }
        Some(names)
    }

    /// Keeps the names in the enum body at `open`, enters the enum, and gives the position of its `}`.
    fn enumerators(&mut self, open: usize) -> usize {
        let close = self.body_end(open) - 1;
        let is_name = |&at: &usize| {
            self.kind(at) == WORD && b"{,".contains(&self.kind(at - 1)) && self.kind(at + 1) != b'('
        };
        let mut has_name = false;
        for at in self.top_level(open + 1..close).filter(is_name).collect::<Vec<_>>() {
            self.keep(at - usize::from(has_name)..at + 1);
            has_name = true;
        }
        self.containers.push("_");
        close.max(open + 1)
    }

    /// Leaves a container, and keeps the names in `} point_t, *point_ptr;`.
    pub fn close_container(&mut self, close: usize) -> usize {
        let Some(name) = self.containers.pop() else { return close + 1 };
        self.keep(close..close + 1);
        if name.is_empty() {
            return close + 1;
        }
        let is_end = |&at: &usize| b";{}".contains(&self.kind(at)) && self.kind(at - 1) != b'=';
        let end = self.top_level(close + 1..self.tokens.len()).find(is_end).unwrap_or(self.tokens.len());
        if self.kind(end) != b';' {
            return close + 1;
        }
        let first_end = self.until(b",=[:", close + 1..end);
        let words: Vec<_> = self
            .top_level(close + 1..first_end)
            .filter(|&at| self.kind(at) == WORD && self.kind(at + 1) != b'(')
            .collect();
        let is_plain = |at: &&usize| !is_macro_like(self.word(**at));
        if let Some(&name) =
            words.iter().rfind(is_plain).or(words.iter().rfind(|&&at| !self.word(at).starts_with("__packed")))
        {
            self.keep(name - usize::from(self.kind(name - 1) == b'*')..name + 1);
            self.keep_further_names(first_end..end);
        }
        self.keep(end..end + 1);
        end + 1
    }
}
