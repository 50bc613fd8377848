//! Tells the `<` and `>` around type arguments from comparisons.

use std::num::NonZeroU32;

use super::{
    kinds::{OPERATOR, PATH, TAG, WORD},
    tokens::Tokens,
};

/// Words after which type parameters may stand apart.
const INTRODUCERS: [&str; 12] = [
    "fun",
    "template",
    "public",
    "protected",
    "private",
    "static",
    "final",
    "abstract",
    "default",
    "synchronized",
    "async",
    "function",
];

impl Tokens<'_> {
    /// Makes brackets of the angles that enclose types.
    pub fn pair_angles(&mut self) {
        // Each candidate with the number of true brackets around it.
        let mut angles = Vec::<(usize, usize)>::new();
        let mut depth = 0usize;
        for at in self.all() {
            let is_tight = || self.bytes(at.wrapping_sub(1)).end == self.bytes(at).start;
            let ends_types = match self.kind(at) {
                b'<' => {
                    let is_opener = match self.kind_before(at) {
                        WORD => is_tight() || INTRODUCERS.contains(&self.text_before(at)),
                        kind => {
                            matches!(kind, PATH | b'.' | b'=' | b':' | b'(' | b',' | b';' | b'{' | b'&')
                                || self.starts_line(at)
                        }
                    };
                    angles.extend(is_opener.then_some((at, depth)));
                    false
                }
                b'>' => {
                    if let Some((opener, _)) = angles.pop_if(|(_, around)| *around == depth) {
                        (self.list[opener].partner, self.list[at].partner) = (at as u32, opener as u32);
                    }
                    false
                }
                b'(' | b'[' | b'{' | TAG => {
                    depth += 1;
                    false
                }
                b'&' | b'|' => self.kind_before(at) == self.kind(at) && is_tight(),
                kind => kind == b';' || kind == OPERATOR || self.partner(at) < at,
            };
            while ends_types && angles.pop_if(|(_, around)| *around >= depth).is_some() {}
            depth = depth.saturating_sub(usize::from(self.partner(at) < at && self.kind(at) != b'>'));
        }
    }

    /// How far before each token the bracket around it stands, if there is one.
    pub fn parent_distances(&self) -> Vec<Option<NonZeroU32>> {
        let mut open = Vec::<u32>::new();
        let distance = |at: usize| {
            let is_over = |opener: &mut u32| {
                self.partner(*opener as usize) < at || self.partner(at) == *opener as usize
            };
            while open.pop_if(is_over).is_some() {}
            let distance = open.last().and_then(|&opener| NonZeroU32::new(at as u32 - opener));
            open.extend((self.partner(at) > at).then_some(at as u32));
            distance
        };
        self.all().map(distance).collect()
    }
}
