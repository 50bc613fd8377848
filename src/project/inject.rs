//! The block of maps for an agent's context.

use super::{Project, Report, has_root_pair};
use crate::{
    error::Result,
    inject::{Budget, InjectionPayload, Preamble, Shelf, Style, Upkeep, wording},
    store::Need,
    sync::Atlas,
};

impl Project {
    /// The block for a model with this context `window`. An unmapped folder is not walked.
    pub fn injection_payload(&self, window: Option<usize>, upkeep: Upkeep) -> Result<InjectionPayload> {
        if !has_root_pair(&self.root) {
            return Ok(InjectionPayload::hint(wording::UNMAPPED, Budget::new(&self.config, window)));
        }
        self.look(Need::Facts, |look| {
            let atlas = look.atlas()?;
            Ok(self.payload_of(&atlas, window, upkeep, look.plan(&atlas).stale_files()))
        })
    }

    pub(super) fn payload_of(
        &self,
        atlas: &Atlas,
        window: Option<usize>,
        upkeep: Upkeep,
        stale: Vec<String>,
    ) -> InjectionPayload {
        let style = Style { expansion: self.config.context_expansion, upkeep };
        let preamble = Preamble { style, root_note: self.root_note(), stale };
        InjectionPayload::new(Shelf { root: &self.root, atlas }, Budget::new(&self.config, window), preamble)
    }
}

impl Report for InjectionPayload {
    fn text(&self) -> String {
        self.text.clone()
    }
}
