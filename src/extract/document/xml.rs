//! XML's elements, for the places where names and a few short texts are enough.

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

/// An opening tag.
pub(super) struct Element<'a> {
    /// How many elements enclose it.
    pub depth: usize,
    pub name: &'a str,
    /// The text between it and the next tag, trimmed.
    pub text: &'a str,
    tag: BytesStart<'a>,
}

impl Element<'_> {
    /// The value of its attribute `name`, as written.
    pub fn attribute(&self, name: &str) -> Option<String> {
        Some(self.tag.try_get_attribute(name).ok()??.value.to_string())
    }
}

/// The elements of `source`, in order, as far as it can be read.
pub(super) fn elements(source: &str) -> impl Iterator<Item = Element<'_>> {
    let (mut reader, mut depth) = (Reader::from_str(source), 0_usize);
    let config = reader.config_mut();
    (config.check_end_names, config.allow_unmatched_ends, config.allow_dangling_amp) = (false, true, true);
    config.expand_empty_elements = true;
    std::iter::from_fn(move || {
        loop {
            let start = reader.buffer_position() as usize + "<".len();
            match reader.read_event().ok()? {
                Event::Start(tag) => {
                    let name = source.get(start..start + tag.name().as_ref().len())?;
                    let text = source.get(reader.buffer_position() as usize..)?.split('<').next()?.trim();
                    depth += 1;
                    return Some(Element { depth: depth - 1, name, text, tag });
                }
                Event::End(_) => depth = depth.saturating_sub(1),
                Event::Eof => return None,
                _ => {}
            }
        }
    })
}
