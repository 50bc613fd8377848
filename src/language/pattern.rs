//! Patterns for names, with `*` for any text. One without capitals matches in any letter case.

/// One pattern, taken apart at its stars.
pub struct Pattern<'a> {
    start: &'a str,
    /// What lies between the first star and the last, and what follows that. `None` without a star.
    rest: Option<(&'a str, &'a str)>,
    has_capitals: bool,
}

impl<'a> Pattern<'a> {
    /// The patterns in `list`, which spaces separate.
    pub fn each(list: &'a str) -> impl Iterator<Item = Self> {
        list.split_ascii_whitespace().map(|text| {
            let (start, rest) =
                text.split_once('*').map_or((text, None), |(start, rest)| (start, Some(rest)));
            let rest = rest.map(|rest| rest.split_once('*').unwrap_or(("", rest)));
            Self { start, rest, has_capitals: text.bytes().any(|byte| byte.is_ascii_uppercase()) }
        })
    }

    /// Whether `name` fits it.
    pub fn fits(&self, name: &str) -> bool {
        let is_same = |text: &[u8], part: &str| match self.has_capitals {
            true => text == part.as_bytes(),
            false => text.eq_ignore_ascii_case(part.as_bytes()),
        };
        let Some((middle, end)) = self.rest else { return is_same(name.as_bytes(), self.start) };
        let Some(length) = name.len().checked_sub(self.start.len() + end.len()) else { return false };
        let (head, tail) = name.as_bytes().split_at(self.start.len());
        let (between, tail) = tail.split_at(length);
        is_same(head, self.start)
            && is_same(tail, end)
            && (middle.is_empty() || between.windows(middle.len()).any(|part| is_same(part, middle)))
    }
}

/// [`fits`] for many names, with `list` taken apart once.
pub fn fitting(list: &str) -> impl Fn(&str) -> bool {
    let patterns: Vec<_> = Pattern::each(list).collect();
    move |name| patterns.iter().any(|pattern| pattern.fits(name))
}

/// Whether `name` fits a pattern in `list`.
pub fn fits(name: &str, list: &str) -> bool {
    Pattern::each(list).any(|pattern| pattern.fits(name))
}
