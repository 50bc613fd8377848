//! What one run asks: in which order, and how much more than its outline each item gets to show.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    details::Details,
    item::Item,
    outline::Form,
    prompt::{self, Known},
    summaries::Summaries,
};
use crate::{llm::Usage, model::FileKind, text::path};

/// A run's prompts grow up to this part of the whole files that they are about.
const SHARE_OF_FILES: usize = 10;
/// A run this small costs next to nothing, whatever its share.
const SMALL_RUN_BYTES: usize = 16_000;
/// The size up to which a file's outline is filled, and the most that a directory is told of its parts:
/// for source, and for the rest.
const FILE_BYTES: [usize; 2] = [720, 200];
const NOTES_BYTES: [usize; 2] = [900, 200];
const ROOT_NOTES_BYTES: usize = 1200;
/// The start of a file that we cannot parse is often all of it, so it gives way too, down to this.
const MIN_HEAD_CHARS: usize = 120;

pub(super) struct Plan {
    /// In the order of asking. A directory comes after its parts.
    pub items: Vec<Item>,
    /// What was written earlier about the parts of its directories.
    pub known: Known,
}

impl Plan {
    /// The plan for `missing`, which are sorted by importance, for a model with this `window` and cap.
    pub fn new(missing: &[&Item], summaries: &Summaries, window: usize, max_tokens: usize) -> Self {
        let asked: FxHashSet<_> = missing.iter().map(|item| item.path.as_str()).collect();
        let parts = missing.iter().flat_map(|item| &item.parts).filter(|part| !asked.contains(part.as_str()));
        let known: Known =
            parts.filter_map(|part| Some((part.clone(), summaries.file_unchecked(part)?.purpose))).collect();

        let mut details: Vec<_> = missing.par_iter().map(|item| item.details()).collect();
        let hashes: Vec<_> = details.iter().map(Details::hash).collect();
        Details::put_rare_imports_first(&mut details);
        let bare: Vec<_> = missing.iter().map(|item| item.with_head_of(MIN_HEAD_CHARS)).collect();
        let will_be_known = |part: &&String| asked.contains(part.as_str()) || known.contains_key(*part);
        let wanted = |at: usize| {
            let notes = bare[at].parts.iter().filter(will_be_known).map(|part| prompt::most_note_bytes(part));
            let rest_of_head = missing[at].text.len().saturating_sub(bare[at].text.len());
            details[at].bytes() + notes.sum::<usize>() + rest_of_head
        };
        let rooms = rooms(&Vec::from_iter(&bare), &Vec::from_iter((0..bare.len()).map(wanted)), window);
        let fill = |(at, item): (usize, Item)| match item.form {
            Form::Listing => Item { notes_room: rooms[at], ..item },
            Form::Head if item.text.len() + rooms[at] >= missing[at].text.len() => missing[at].clone(),
            Form::Head => missing[at].with_head_of(MIN_HEAD_CHARS + rooms[at]),
            _ => Item {
                text: item.text + &details[at].render(rooms[at]),
                details_hash: hashes[at].clone(),
                ..item
            },
        };
        let mut plan = Self { items: bare.into_iter().enumerate().map(fill).collect(), known };
        plan.sort(|_| false);
        if plan.estimate(window).tokens() > max_tokens {
            // Then the directories of source do not wait for every test and document in the project.
            let sources = missing.iter().filter(|item| item.kind == FileKind::Source);
            let early: FxHashSet<_> = sources.map(|item| item.path.as_str()).collect();
            let is_beside_source =
                |item: &Item| item.file.is_some() && early.contains(item.parent().as_str());
            plan.sort(|item| item.kind != FileKind::Source && !is_beside_source(item));
        }
        plan
    }

    /// The calls and tokens that it should take, if no call fails.
    pub fn estimate(&self, window: usize) -> Usage {
        prompt::estimate(&self.items.iter().collect::<Vec<_>>(), &self.known, window)
    }

    /// Files as they come, then directories from the deepest up, so that few calls wait for one another.
    fn sort(&mut self, is_late: impl Fn(&Item) -> bool) {
        self.items.sort_by_cached_key(|item| (is_late(item), item.directory().map(path::depth).map(Reverse)));
    }
}

/// The bytes that each of `items` gets of those that it `wanted`. Where the run's share does not reach, all
/// ceilings sink together, so the thinnest outlines keep theirs longest.
fn rooms(items: &[&Item], wanted: &[usize], window: usize) -> Vec<usize> {
    let whole: usize =
        items.iter().filter_map(|item| item.file.as_ref()).map(|file| file.bytes as usize).sum();
    let allowance = SMALL_RUN_BYTES.max(whole / SHARE_OF_FILES);
    let rooms_at = |percent: usize| -> Vec<usize> {
        let room = |(item, &wanted): (&&Item, &usize)| {
            let class = usize::from(item.kind != FileKind::Source);
            wanted.min(match item.form {
                Form::Head => wanted * percent / 100,
                // Every agent reads the root's role first.
                Form::Listing if item.directory() == Some("") => ROOT_NOTES_BYTES,
                Form::Listing => NOTES_BYTES[class] * percent / 100,
                _ => (FILE_BYTES[class] * percent / 100).saturating_sub(item.text.len()),
            })
        };
        items.iter().zip(wanted).map(room).collect()
    };
    let percents: Vec<_> = (1..=100).collect();
    rooms_at(percents.partition_point(|&percent| {
        prompt::most_bytes(items, rooms_at(percent).iter().sum(), window) <= allowance
    }))
}
