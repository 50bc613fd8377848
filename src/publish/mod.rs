//! Keeps our files from being loaded, checked, committed or shipped with the project.
//!
//! There are three means, in order of preference. `placement` puts pairs under `.pi-map/`, away from the `hazards`.
//! `markers` in that folder turn tools away from it. For a tool that reads no marker, `lines` go in its ignore file.
//! Which of these a project needs depends on its `habits`, and `limits` names the tools that none of them stops.

mod habits;
mod hazards;
mod ignore_file;
mod limits;
mod lines;
mod markers;
mod placement;

pub use habits::Habits;
pub use lines::{IgnoreLines, Insistence};
pub use markers::{Marker, is_marker};
pub use placement::{Mirrored, Placement, Site};
