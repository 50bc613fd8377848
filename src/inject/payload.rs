//! The block: the root pair, then a digest of the source folders, or as many whole pairs as the budget has room for.

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

use super::{Budget, BudgetSource, Page, Style, digest::digest, wording};
use crate::{
    artifact::Side,
    config::Expansion,
    sync::Maps,
    text::{self, path, quote},
};

/// The block's first line.
pub const START_MARKER: &str = "<!-- PI_MAP_ROOT_PAIR_START -->";
/// Its last line.
pub const END_MARKER: &str = "<!-- PI_MAP_ROOT_PAIR_END -->";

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
    /// What the included files say.
    #[serde(skip)]
    pub pages: Vec<Page>,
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
    /// The block of the pairs of `maps`: shallow first, and at one depth source first, until one does not fit.
    pub fn new(maps: &Maps, budget: Budget, preamble: Preamble) -> Self {
        let opening = [START_MARKER.to_owned(), preamble.style.upkeep.reminder().to_owned()].into_iter();
        let opening = opening.chain(preamble.root_note).chain(wording::stale(&preamble.stale));
        let mut text: String = opening.map(|line| line + "\n").collect();
        let mut length = text.encode_utf16().count() + END_MARKER.len();
        let mut pages = Vec::new();
        let folders = &maps.snapshot.folders;
        let place = |id: usize| (path::depth(&folders[id].path), folders[id].kind(), &folders[id].path, id);
        let mut waiting = BTreeSet::from([place(0)]);
        while let Some((_, _, directory, folder)) = waiting.pop_first() {
            let shown =
                Side::BOTH.into_iter().filter_map(|side| Page::new(maps, folder, side, preamble.style, None));
            let (pair, pair_text): (Vec<_>, String) = shown
                .map(|(page, text)| {
                    let text = format!("<!-- artifact: {} -->\n{text}", quote(&page.file));
                    (page, text)
                })
                .unzip();
            length += pair_text.encode_utf16().count();
            if length.div_ceil(4) > budget.tokens && !directory.is_empty() {
                break;
            }
            text += &pair_text;
            pages.extend(pair);
            if preamble.style.expansion == Expansion::Digest {
                let room = (budget.tokens.min(DIGEST_BLOCK_TOKENS) * 4)
                    .saturating_sub(text.len() + DIGEST.len() + END_MARKER.len());
                let digest = Some(digest(maps, &text, room)).filter(|digest| !digest.is_empty());
                text.extend(digest.map(|digest| [DIGEST, &digest].concat()));
                break;
            }
            waiting.extend(folders[folder].children.iter().copied().map(place));
        }
        let included = pages.iter().map(|page| page.file.clone()).collect();
        Self { included, pages, stale: preamble.stale, ..Self::hint(&(text + END_MARKER), budget) }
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
            pages: Vec::new(),
        }
    }
}
