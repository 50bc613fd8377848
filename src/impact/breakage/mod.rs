//! The uses that a change has left without what they need.

mod ghosts;
mod removals;
mod signatures;

use self::{
    ghosts::ghosts,
    removals::{Breakage, of_removals},
    signatures::of_signatures,
};
use super::{
    changes::{self, Changed, Revised},
    result::BrokenUse,
};
use crate::{
    error::Result,
    model::Control,
    references::{Code, Read},
    snapshot::Snapshot,
};

/// The certain uses of what the `revised` files have lost or reshaped.
pub fn broken_by(
    snapshot: &Snapshot,
    read: Read,
    revised: &[Revised],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let code = Code::new(snapshot, read);
    Ok(find(snapshot, &code, read, revised, &changes::of(snapshot, &code, revised), control)?.0)
}

pub(super) fn find(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Breakage> {
    let (mut broken, mentions) =
        of_removals(snapshot, code, read, revised, &ghosts(snapshot, code, revised, changes), control)?;
    broken.extend(of_signatures(snapshot, code, revised, changes, control)?);
    broken.sort_by(|a, b| (a.change, &a.name, &a.path, a.line).cmp(&(b.change, &b.name, &b.path, b.line)));
    broken.dedup();
    Ok((broken, mentions))
}
