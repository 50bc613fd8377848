//! Cuts the root pair down, so that a small block has room for the digest too.

use crate::{
    artifact::{self, Side},
    model::{Detail, DirectoryModel, Statement},
    text,
};

/// For the index and the map, with the protocol. The digest gets the other half of the block.
const BYTES: [usize; 2] = [3400, 2600];

/// The cuts, least missed first. Each is made again and again while it can be, and says whether it could.
const CUTS: [fn(&mut DirectoryModel) -> bool; 11] = [
    |model| {
        model
            .files
            .iter_mut()
            .any(|file| std::mem::take(&mut file.exports).len() + std::mem::take(&mut file.deps).len() > 0)
    },
    |model| model.symbols.pop().is_some(),
    |model| drop_file(model, model.files.iter().rposition(|file| file.purpose.is_empty())),
    |model| model.workflows.pop().is_some(),
    |model| model.arch.iter_mut().any(|line| shorten_statement(line, 110)),
    |model| model.children.iter_mut().any(|child| shorten(&mut child.role, 60)),
    |model| drop_file(model, model.files.len().checked_sub(1)),
    |model| model.children.iter_mut().rev().any(|child| child.pair.take().is_some()),
    |model| model.children.iter_mut().rev().any(|child| !std::mem::take(&mut child.role).is_empty()),
    |model| model.children.pop().is_some() || model.arch.pop().is_some(),
    |model| {
        model.likely.pop().is_some()
            || model.tags.pop().is_some()
            || model.dirty.pop().is_some()
            || shorten(&mut model.role, 160)
    },
];

/// Cuts `model` until this `side` of it is brief.
pub(super) fn abridge(model: &mut DirectoryModel, side: Side) {
    let mut room = BYTES[side as usize];
    if side == Side::Map {
        // The index has just given these, and the protocol.
        model.workflows.clear();
        room += artifact::PROTOCOL.len() + artifact::TRUST_BOUNDARY.len();
    }
    for cut in CUTS {
        while artifact::render(model, side).len() > room && cut(model) {}
    }
}

fn drop_file(model: &mut DirectoryModel, position: Option<usize>) -> bool {
    let Some(position) = position else { return false };
    model.files.remove(position);
    let omitted = if let Detail::TopFiles { omitted } = model.detail { omitted } else { 0 };
    model.detail = Detail::TopFiles { omitted: omitted.saturating_add(1) };
    true
}

fn shorten_statement(statement: &mut Statement, chars: usize) -> bool {
    let mut line = statement.to_string();
    let is_cut = shorten(&mut line, chars);
    if is_cut {
        *statement = Statement::Prose(line);
    }
    is_cut
}

fn shorten(line: &mut String, chars: usize) -> bool {
    let short = text::shorten(line, chars).into_owned();
    std::mem::replace(line, short) != *line
}
