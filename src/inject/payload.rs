//! The block: the root pair, then a digest of the source folders, or as many whole pairs as the budget has room for.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use super::{Budget, BudgetSource, Page, Shelf, Style, digest::digest, wording};
use crate::config::Expansion;
use crate::text::{self, path, quote, unquote};

/// The block's first line.
pub const START_MARKER: &str = "<!-- PI_MAP_ROOT_PAIR_START -->";
/// Its last line.
pub const END_MARKER: &str = "<!-- PI_MAP_ROOT_PAIR_END -->";

/// What surrounds a page's path on the line above it. No defused text holds `<!`.
const IDENTITY: (&str, &str) = ("<!-- artifact: ", " -->\n");

/// What parts the digest from the last page.
const DIGEST: &str = "<!-- digest -->\n";
/// A block with a digest is never larger, whatever the budget.
pub const DIGEST_BLOCK_TOKENS: usize = 3000;

/// The maps as an agent's context gets them.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InjectionPayload {
    /// The block; or, with no root pair to show, a hint that says so.
    pub text: String,
    /// Its size, at four characters a token.
    pub tokens: usize,
    /// The most that it may take. Only the root pair may pass this.
    pub budget: usize,
    /// Which rule set the budget.
    pub budget_source: BudgetSource,
    /// The indexes and maps in it, in order. Empty for a hint.
    pub included: Vec<String>,
    /// The pairs' files that differ from what the tree calls for, in the block or not.
    pub stale: Vec<String>,
}

/// What a block says before its first pair.
pub struct Preamble {
    /// How it shows pairs.
    pub style: Style,
    /// Where the root is, if that is not the working directory.
    pub root_note: Option<String>,
    /// As [`InjectionPayload::stale`].
    pub stale: Vec<String>,
}

impl InjectionPayload {
    /// The block of the pairs on `shelf`: shallow first, and at one depth source first, until one does not fit.
    pub fn new(shelf: Shelf, budget: Budget, preamble: Preamble) -> Self {
        let Some(root_pair) = Shelf::root_pair(shelf.root) else {
            return Self { stale: preamble.stale, ..Self::hint(wording::UNREADABLE, budget) };
        };
        let opening = [START_MARKER.to_owned(), preamble.style.upkeep.reminder().to_owned()].into_iter();
        let opening = opening.chain(preamble.root_note).chain(wording::stale(&preamble.stale));
        let mut text: String = opening.map(|line| line + "\n").collect();
        let mut length = text.encode_utf16().count() + END_MARKER.len();
        let mut included = Vec::new();
        let mut waiting = BTreeMap::from([((0, shelf.kind(""), String::new()), root_pair)]);
        while let Some(((_, _, directory), pair)) = waiting.pop_first() {
            let Some(shown) = shelf.pair(&directory, &pair, preamble.style) else { continue };
            let pages = shown
                .pages
                .iter()
                .map(|page| [IDENTITY.0, &quote(&page.file), IDENTITY.1, &page.text].concat());
            let pages: String = pages.collect();
            length += pages.encode_utf16().count();
            if length.div_ceil(4) > budget.tokens && !directory.is_empty() {
                break;
            }
            text += &pages;
            included.extend(shown.pages.map(|page| page.file));
            if preamble.style.expansion == Expansion::Digest {
                let room = (budget.tokens.min(DIGEST_BLOCK_TOKENS) * 4)
                    .saturating_sub(text.len() + DIGEST.len() + END_MARKER.len());
                let digest = Some(digest(shelf.atlas, room)).filter(|digest| !digest.is_empty());
                text.extend(digest.map(|digest| [DIGEST, &digest].concat()));
                break;
            }
            for (child, pair) in shown.children {
                waiting.insert((path::depth(&child), shelf.kind(&child), child), pair);
            }
        }
        Self { included, stale: preamble.stale, ..Self::hint(&(text + END_MARKER), budget) }
    }

    /// A payload of `text` alone.
    pub fn hint(text: &str, budget: Budget) -> Self {
        Self {
            text: text.to_owned(),
            tokens: text::estimate_tokens(text),
            budget: budget.tokens,
            budget_source: budget.source,
            included: Vec::new(),
            stale: Vec::new(),
        }
    }
}

impl Page {
    /// The pages in the text of a block.
    pub(super) fn all_in(block: &str) -> Vec<Self> {
        let page = |piece: &str| {
            let (file, text) = piece.split_once(IDENTITY.1)?;
            Some(Self { file: unquote(file), text: text.to_owned() })
        };
        let pages = block.split_once(DIGEST).map_or(block.trim_end_matches(END_MARKER), |(pages, _)| pages);
        pages.split(IDENTITY.0).skip(1).filter_map(page).collect()
    }
}
