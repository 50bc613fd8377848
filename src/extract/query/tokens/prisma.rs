//! Prisma's models and enums. Data sources and generators are settings, and are passed over.

use super::Marker;
use crate::{extract::assemble::signature, lexer::WORD, model::SymbolKind};

pub(in crate::extract::query) fn mark(marker: &mut Marker) {
    let tokens = marker.tokens;
    for open in tokens.outermost(tokens.all()).filter(|&at| at > 1 && tokens.kind(at) == b'{') {
        let (kind, member_kind) = match tokens.text(open - 2) {
            "model" | "view" | "type" => (SymbolKind::Struct, SymbolKind::Variable),
            "enum" => (SymbolKind::Enum, SymbolKind::Constant),
            _ => continue,
        };
        marker.declare(kind, open - 2..tokens.after(open), open - 1, None);
        for line in
            marker.lines(tokens.inside(open)).into_iter().filter(|line| tokens.kind(line.start) == WORD)
        {
            let written_type = line.start + 1..marker.find(b'@', line.clone()).unwrap_or(line.end);
            let signature = signature::of_value(&marker.spell(written_type.clone()));
            marker.declare(member_kind, line.clone(), line.start, Some(signature));
            marker.use_types(written_type);
        }
    }
}
