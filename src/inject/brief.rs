//! Cuts the root pair down, so that a small block has room for the digest too.

use std::mem::take;

use crate::{
    artifact::{self, Side},
    model::{Detail, DirectoryModel, Statement},
    text,
};

/// For the index and the map, with the protocol. The digest gets the rest of the block.
const BYTES: [usize; 2] = [2500, 3800];

/// Makes one cut, and says whether it could.
type Cut = fn(&mut DirectoryModel) -> bool;

/// The cuts of an index, least missed first. Each is made again and again while it can be.
const INDEX_CUTS: &[Cut] = &[
    |model| model.children.iter_mut().any(|child| child.name.starts_with('.') && child.pair.take().is_some()),
    |model| model.children.iter_mut().any(|child| shorten(&mut child.role, 80)),
    |model| model.workflows.pop().is_some(),
    |model| model.children.iter_mut().rev().any(|child| child.pair.take().is_some()),
    |model| model.likely.pop().is_some(),
    |model| model.children.iter_mut().rev().any(|child| !take(&mut child.role).is_empty()),
    |model| model.children.pop().is_some() || model.dirty.pop().is_some() || shorten(&mut model.role, 160),
];

/// Those of a map. A command is dropped whole or not at all, since part of one would be another command.
const MAP_CUTS: &[Cut] = &[
    |model| model.files.iter_mut().any(|file| take(&mut file.exports).len() + take(&mut file.deps).len() > 0),
    |model| model.symbols.pop().is_some(),
    drop_file,
    |model| model.arch.iter_mut().any(|line| shorten_line(line, 90)),
    |model| drop_line(model, |line| matches!(line, Statement::Area { .. })),
    |model| drop_line(model, |line| matches!(line, Statement::List { is_spare: true, .. })),
    |model| model.arch.iter_mut().any(|line| shorten_line(line, 60)),
    |model| drop_line(model, |line| matches!(line, Statement::Part { .. })),
    |model| model.arch.pop().is_some() || model.tags.pop().is_some() || model.dirty.pop().is_some(),
    |model| shorten(&mut model.role, 160),
];

/// Cuts `model` until this `side` of it is brief.
pub(super) fn abridge(model: &mut DirectoryModel, side: Side) {
    let mut room = BYTES[side as usize];
    if side == Side::Map {
        // The index has just given these, and the protocol.
        model.workflows.clear();
        // The digest names these.
        drop_line(model, |line| matches!(line, Statement::List { label: "also", .. }));
        room += artifact::PROTOCOL.len() + artifact::TRUST_BOUNDARY.len();
    }
    for cut in [INDEX_CUTS, MAP_CUTS][side as usize] {
        while artifact::render(model, side).len() > room && cut(model) {}
    }
}

/// Drops a file, one without a purpose first.
fn drop_file(model: &mut DirectoryModel) -> bool {
    let blank = model.files.iter().rposition(|file| file.purpose.is_empty());
    let Some(position) = blank.or(model.files.len().checked_sub(1)) else { return false };
    model.files.remove(position);
    model.detail = Detail::TopFiles { omitted: model.detail.omitted() + 1 };
    true
}

fn drop_line(model: &mut DirectoryModel, is_wanted: fn(&Statement) -> bool) -> bool {
    model.arch.iter().rposition(is_wanted).map(|position| model.arch.remove(position)).is_some()
}

/// Shortens the prose of a line.
fn shorten_line(line: &mut Statement, chars: usize) -> bool {
    match line {
        Statement::Prose(text) => shorten(text, chars * 3),
        Statement::Area { role, .. } | Statement::Part { role, .. } => shorten(role, chars),
        Statement::List { .. } => false,
    }
}

fn shorten(line: &mut String, chars: usize) -> bool {
    let short = text::shorten(line, chars).into_owned();
    std::mem::replace(line, short) != *line
}
