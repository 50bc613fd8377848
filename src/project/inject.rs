//! The block of maps for an agent's context.

use super::{Project, Report, has_root_pair};
use crate::{
    config::{Config, Expansion},
    discover::Need,
    error::Result,
    inject::{Block, Budget, InjectionPayload, Page, Preamble, Style, Upkeep, wording},
    sync::{Maps, readable_root_pair},
};

impl Project {
    /// The block for a model with this context `window`. An unmapped folder is not walked.
    pub fn injection_payload(&self, window: Option<usize>, upkeep: Upkeep) -> Result<InjectionPayload> {
        if !has_root_pair(&self.root) {
            return Ok(InjectionPayload::hint(wording::UNMAPPED, Budget::new(&self.config, window)));
        }
        self.sweep(Need::Pairs, |sweep| {
            let maps = sweep.maps()?;
            Ok(self.payload_of(&maps, window, upkeep, sweep.plan(&maps).stale_files()))
        })
    }

    /// The block for a host that takes `max_bytes` at most and mends stale pairs itself, if there is a root pair to show.
    pub fn brief_block(&self, max_bytes: usize) -> Result<Option<String>> {
        let config = Config {
            context_expansion: Expansion::Digest,
            context_budget_max_tokens: self.config.context_budget_max_tokens.min(max_bytes / 4),
            ..self.config.clone()
        };
        let brief = Self { config, ..self.clone() };
        let payload = self.sweep(Need::Pairs, |sweep| {
            Ok(brief.payload_of(&*sweep.maps()?, None, Upkeep::ByHost, Vec::new()))
        })?;
        Ok((!payload.included.is_empty()).then_some(payload.text))
    }

    /// The pages of a host's `block` as they should be now.
    pub fn renewed_pages(&self, block: &Block) -> Result<Vec<Page>> {
        if !has_root_pair(&self.root) {
            return Ok(block.pages.iter().map(Page::removed).collect());
        }
        let style = Style { expansion: block.expansion, upkeep: Upkeep::ByHost };
        self.sweep(Need::Pairs, |sweep| {
            let maps = sweep.maps()?;
            Ok(block.pages.iter().map(|page| page.renewed(&maps, style)).collect())
        })
    }

    pub(super) fn payload_of(
        &self,
        maps: &Maps,
        window: Option<usize>,
        upkeep: Upkeep,
        stale: Vec<String>,
    ) -> InjectionPayload {
        let budget = Budget::new(&self.config, window);
        if readable_root_pair(&self.root).is_none() {
            return InjectionPayload { stale, ..InjectionPayload::hint(wording::UNREADABLE, budget) };
        }
        let style = Style { expansion: self.config.context_expansion, upkeep };
        let preamble = Preamble { style, root_note: self.root_note(), stale };
        InjectionPayload::new(maps, budget, preamble)
    }
}

impl Report for InjectionPayload {
    fn text(&self) -> String {
        self.text.clone()
    }
}
