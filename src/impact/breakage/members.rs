//! The uses of members that a change removed, and that no outline has: a store's actions, or assigned attributes.

use rayon::prelude::*;

use crate::{
    error::Result,
    impact::{
        changes::Revised,
        result::{BrokenUse, Change},
    },
    model::{Control, FileKind},
    references::{Code, Symbols},
    snapshot::Snapshot,
};

/// Of the members that one file has lost, so many are looked for.
const MAX_MEMBERS: usize = 40;

/// The unresolved uses of those names, in their file and in those that import it.
pub(super) fn of_lost_members(
    snapshot: &Snapshot,
    code: &Code,
    revised: &[Revised],
    control: &Control,
) -> Result<Vec<BrokenUse>> {
    let in_file = |Revised { path, before }: &Revised| {
        control.check()?;
        let source = snapshot.find(path).filter(|&file| snapshot.files[file].kind == FileKind::Source);
        let (Some((text, facts)), Some(file)) = (before, source) else { return Ok(Vec::new()) };
        let outlined = Symbols::new(facts.outline.unpack());
        let mut lost = code.lost_members(file, text);
        outlined.list.iter().for_each(|entry| _ = lost.remove(entry.name.as_str()));
        let users = [&[file], &snapshot.graph.dependents[file][..]].concat();
        let uses = lost.into_iter().take(MAX_MEMBERS).flat_map(|name| {
            code.unresolved_members(name, users.clone()).into_iter().map(|(user, line)| BrokenUse {
                name: name.to_owned(),
                change: Change::Removed,
                new_name: None,
                path: snapshot.files[user].path.to_string(),
                line,
            })
        });
        Ok(uses.collect())
    };
    Ok(revised.par_iter().map(in_file).collect::<Result<Vec<_>>>()?.concat())
}
