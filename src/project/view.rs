//! Gives the picture its data, and puts the finished page where it harms nothing.

use std::{fs, io, path::Path};

use serde::Serialize;

use super::{Answer, Project, sweep::Sweep};
use crate::{
    artifact::{self, VIEW_FILE},
    discover::Need,
    disk,
    error::{Error, Result, catch_panic},
    model::File,
    publish::Insistence,
    references::Read,
    sync::Maps,
};

/// What a picture of the project shows.
pub struct Scene<'a> {
    /// The project's root.
    pub root: &'a Path,
    /// Every directory's model, and the files behind them.
    pub maps: &'a Maps,
    /// Gives a file's text, from which the uses of symbols are read.
    pub read: Read<'a>,
    /// The directories whose pair on disk is missing or out of date, sorted. Empty before `init`.
    pub stale: Vec<&'a str>,
}

/// What `view` wrote.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ViewResult {
    /// The page's absolute path.
    pub file: String,
    /// How many files it shows.
    pub files: usize,
    /// How many directories.
    pub directories: usize,
    /// Whether a line was added to `.gitignore`, which a packager would otherwise pass over.
    pub changed_gitignore: bool,
}

impl Project {
    /// Writes the page that `draw` makes to the absolute path `out`, or else among our other files.
    pub fn view(&self, out: Option<&Path>, draw: impl Fn(&Scene) -> String) -> Result<Answer> {
        let file = out.map_or_else(|| self.root.join(VIEW_FILE).components().collect(), Path::to_owned);
        let result = catch_panic(|| {
            self.with_writer(|state| {
                let (mut sweep, changed_gitignore) = match out {
                    Some(_) => (Sweep::new(self, state, Need::Pairs)?, false),
                    None => self.add_lines(self.certain_sweep(state)?, Insistence::Always)?,
                };
                self.require_files(&sweep)?;
                let maps = sweep.maps()?;
                // Made all at once, they are made in parallel.
                maps.all_models();
                let read = |file: &File| self.text_of(&file.path, file.kind);
                let page =
                    draw(&Scene { root: &self.root, maps: &maps, read: &read, stale: stale(&maps, &sweep) });
                let readers = sweep.listing.readers_of("");
                refuse_foreign(&file).map_err(Error::io(&file))?;
                if out.is_some() {
                    (file.parent().map_or(Ok(()), fs::create_dir_all))
                        .and_then(|()| disk::replace(&file, page.as_bytes(), readers))
                        .map_err(Error::io(&file))?;
                } else {
                    disk::write(&self.root, VIEW_FILE, page.as_bytes(), readers)?;
                    // A plan without pairs still puts up the markers that the page now needs.
                    sweep.state.list(self, Need::Pairs)?;
                    let mut plan = sweep.plan(&maps);
                    plan.retain(|_, _| false);
                    plan.apply(&self.root, &self.control)?;
                }
                Ok(ViewResult {
                    file: file.to_string_lossy().into_owned(),
                    files: maps.file_count(),
                    directories: maps.mapped().count(),
                    changed_gitignore,
                })
            })
        });
        self.answer(result)
    }
}

fn stale<'a>(maps: &'a Maps, sweep: &Sweep) -> Vec<&'a str> {
    if !sweep.on_disk().is_initialized() {
        return Vec::new();
    }
    let writes = sweep.plan(maps).writes;
    let mut stale: Vec<_> = writes.iter().map(|write| write.model.dir.as_str()).collect();
    stale.sort_unstable();
    stale
}

/// Fails if `file` holds anything but an earlier picture. An empty one, as `mktemp` makes, holds nothing to lose.
fn refuse_foreign(file: &Path) -> io::Result<()> {
    match disk::read_start(file) {
        Err(error) if disk::is_absent(&error) => Ok(()),
        Ok(start) if start.is_empty() || artifact::is_picture(&start) => Ok(()),
        Ok(_) => Err(io::Error::other(
            "not a picture of ours, so it is left alone; remove it or choose another --out",
        )),
        Err(_) => Err(io::Error::other("not a regular file that can be read")),
    }
}
