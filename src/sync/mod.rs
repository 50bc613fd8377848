//! One planner, which holds what should be on disk against what is, and one writer.
//! `init`, `patch`, `reinit`, `validate` and `validate --fix` are scopes of them.

mod diagnose;
mod discrepancy;
mod maps;

mod on_disk;
mod pair_check;
mod partial;
mod plan;

pub use diagnose::diagnose;
pub use discrepancy::{Diagnosis, Discrepancy, DiscrepancyKind, Shift};
pub use maps::Maps;
pub use on_disk::{OnDisk, readable_root_pair};
pub use plan::{Applied, Plan};
