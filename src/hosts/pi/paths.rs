//! Paths as Pi's own tools take them.

use std::path::{PathBuf, is_separator};

use crate::{project::Project, text::path};

/// Whether the `typed` path of one of Pi's own tools leads into the root, by name or through a symlink.
pub(super) fn is_inside(project: &Project, typed: &str) -> bool {
    let path = pi_path(typed);
    let through_link = || {
        let real = project.base.join(&path).ancestors().find_map(|above| dunce::canonicalize(above).ok());
        real.is_some_and(|real| real.starts_with(&project.root))
    };
    project.inside(&path).is_ok() || through_link()
}

/// Expands `~` and `file://` as Pi does, and on Windows a shell's `/c/`.
pub(super) fn pi_path(typed: &str) -> String {
    if let Some(native) = path::with_drive(typed).filter(|_| cfg!(windows)) {
        return native;
    }
    let in_home = typed.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with(is_separator));
    let from_home = || Some(std::env::home_dir()?.join(in_home?.trim_start_matches(is_separator)));
    let from_url =
        || reqwest::Url::parse(typed).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok();
    from_home().or_else(from_url).unwrap_or_else(|| PathBuf::from(typed)).to_string_lossy().into_owned()
}
