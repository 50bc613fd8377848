//! The uses that a change has left without what they need.

mod ghosts;
mod members;
mod removals;
mod signatures;

use rustc_hash::FxHashSet;

use self::{ghosts::ghosts, members::of_lost_members, removals::of_removals, signatures::of_signatures};
use super::{
    changes::{self, Changed, Revised},
    result::BrokenUse,
};
use crate::{
    error::Result,
    model::{Control, FileId},
    references::{Code, Read},
    snapshot::Snapshot,
};

/// What is left of the uses of something that changed.
#[derive(Default)]
pub(super) struct Breakage {
    /// The certain ones.
    pub broken: Vec<BrokenUse>,
    /// Those that match by name only, or that now reach something else.
    pub maybe_broken: Vec<BrokenUse>,
    /// The lines that still have a removed name as text.
    pub mentions: Vec<(FileId, u32)>,
}

/// The certain uses of what the `revised` files have lost or reshaped.
pub fn broken_by(
    snapshot: &Snapshot,
    read: Read,
    revised: &[Revised],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let code = Code::new(snapshot, read);
    Ok(of_symbols(snapshot, &code, read, revised, &changes::of(snapshot, &code, revised), control)?.broken)
}

/// All that the `changes` may have broken.
pub(super) fn find(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Breakage> {
    let mut breakage = of_symbols(snapshot, code, read, revised, changes, control)?;
    breakage.maybe_broken.extend(of_lost_members(snapshot, code, revised, control)?);
    // The files that import a changed one are the likeliest to mean it.
    let changed = revised.iter().filter_map(|it| snapshot.find(&it.path));
    let near: FxHashSet<_> =
        changed.flat_map(|file| snapshot.graph.dependents[file].iter().copied().chain([file])).collect();
    breakage.maybe_broken.sort_by_cached_key(|it| {
        let rank =
            snapshot.find(&it.path).map(|file| (snapshot.files[file].kind, !near.contains(&file), file));
        (it.change, it.name.clone(), rank, it.line)
    });
    breakage.maybe_broken.dedup();
    Ok(breakage)
}

/// What the changes to the symbols of outlines have broken.
fn of_symbols(
    snapshot: &Snapshot,
    code: &Code,
    read: Read,
    revised: &[Revised],
    changes: &[Changed],
    control: &Control,
) -> Result<Breakage> {
    let mut breakage =
        of_removals(snapshot, code, read, revised, &ghosts(snapshot, code, revised, changes), control)?;
    let broken = &mut breakage.broken;
    broken.extend(of_signatures(snapshot, code, revised, changes, control)?);
    broken.sort_by(|a, b| (a.change, &a.name, &a.path, a.line).cmp(&(b.change, &b.name, &b.path, b.line)));
    broken.dedup();
    Ok(breakage)
}
