//! Says in words how the pairs on disk differ from what a [`Plan`] would put there.

use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{
    Maps, OnDisk, Plan,
    discrepancy::{Diagnosis, DiscrepancyKind, Shift},
    pair_check::{links, own_file_faults, pair_faults},
    plan::Write,
};
use crate::{artifact::Side, text::path};

/// Explains `plan`. Only the pairs that it would write are read.
pub fn diagnose(root: &Path, maps: &Maps, on_disk: &OnDisk, plan: &Plan) -> Diagnosis {
    let examine = |writes: &[Write]| {
        let stale: Vec<_> = writes.iter().map(|write| write.side).collect();
        pair_faults(root, maps, on_disk, writes[0].model, &stale)
    };
    let mut diagnosis = Diagnosis::default();
    for found in plan.writes.par_chunk_by(|a, b| a.model.dir == b.model.dir).map(examine).collect::<Vec<_>>()
    {
        diagnosis.discrepancies.extend(found.discrepancies);
        diagnosis.shift = diagnosis.shift.max(found.shift);
    }
    for write in plan.withheld.iter().filter(|write| write.side == Side::Map) {
        diagnosis.discrepancies.extend(own_file_faults(root, maps, write.model));
    }
    for file in &plan.removals {
        diagnosis.add(DiscrepancyKind::Orphaned, file, "no pair belongs here any more");
        diagnosis.shift = Some(Shift::Shape);
    }
    let stale: FxHashSet<_> = plan.writes.iter().map(Write::file).collect();
    let dirty = maps.mapped().filter(|&(id, _)| maps.pages[id].dirty > 0).map(|(id, _)| maps.model(id));
    let is_any_missing = stale.iter().any(|file| !on_disk.has(file));
    for model in if is_any_missing { maps.all_models() } else { dirty.collect() } {
        // A file that is itself up to date still has a broken link when the other end is missing.
        for side in
            Side::BOTH.into_iter().filter(|side| !stale.is_empty() && !stale.contains(side.of(&model.pair)))
        {
            for link in links(model, side).filter(|link| !on_disk.has(link) && stale.contains(link)) {
                diagnosis.broken_link(side.of(&model.pair), link);
            }
        }
        for name in &model.dirty {
            diagnosis.add(
                DiscrepancyKind::Dirty,
                &path::join(&model.dir, name),
                "its summary predates its outline",
            );
        }
    }
    diagnosis.discrepancies.sort_unstable();
    diagnosis.discrepancies.dedup();
    diagnosis
}
