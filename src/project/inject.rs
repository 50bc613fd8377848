//! The block of maps for an agent's context.

use super::{Project, Report, has_root_pair, look::Look};
use crate::{
    error::Result,
    inject::{Budget, InjectionPayload, Preamble, Shelf, wording},
    store::Need,
};

impl Project {
    /// The block for a model with this context `window`, opening with `reminder`. An unmapped folder is not walked.
    pub fn injection_payload(&self, window: Option<usize>, reminder: &str) -> Result<InjectionPayload> {
        if !has_root_pair(&self.root) {
            return Ok(InjectionPayload::hint(wording::UNMAPPED, Budget::new(&self.config, window)));
        }
        self.look(Need::Facts, |look| {
            let atlas = look.atlas()?;
            let stale = look.plan(&atlas).stale_files();
            Ok(self.payload_of(look, window, Preamble { reminder, root_note: self.root_note(), stale }))
        })
    }

    pub(super) fn payload_of(
        &self,
        look: &Look,
        window: Option<usize>,
        preamble: Preamble,
    ) -> InjectionPayload {
        let shelf = Shelf { root: &self.root, folders: &look.snapshot.folders };
        InjectionPayload::new(shelf, Budget::new(&self.config, window), preamble)
    }
}

impl Report for InjectionPayload {
    fn text(&self) -> String {
        self.text.clone()
    }
}
