//! What is gathered about a declaration while its marks go by.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::marks::{Declaration, Piece, Shape};
use crate::{
    extract::assemble::signature,
    model::{Name, Symbol, SymbolKind},
};

const MAX_SIGNATURE_PARTS: usize = 24;

/// A declaration that is still open.
pub(super) struct Frame<'a, 't> {
    pub range: Range<usize>,
    pub shape: Shape,
    /// Several where one statement declares several names.
    pub declarations: Vec<Declaration>,
    /// The position of the frame whose symbol gets the calls made here.
    pub owner: usize,
    /// Gathers the doc, members and references.
    pub symbol: Symbol,
    pub are_members_public: bool,
    pub visibility_by_name: FxHashMap<&'a str, bool>,
    pub is_readonly: bool,
    pub receiver: Name,
    pub parameter_list: Option<Piece<'t>>,
    /// Single parameters, or supertypes.
    pub parts: Vec<Piece<'t>>,
    pub returns: Option<Piece<'t>>,
    pub annotation: Option<Piece<'t>>,
    /// For a namespace with a block, the one that holds again after it.
    pub outer_namespace: Option<Name>,
}

impl Frame<'_, '_> {
    pub fn new(range: Range<usize>, shape: Shape, owner: usize) -> Self {
        Self {
            range,
            shape,
            declarations: Vec::new(),
            owner,
            symbol: Symbol::default(),
            are_members_public: true,
            visibility_by_name: FxHashMap::default(),
            is_readonly: false,
            receiver: Name::default(),
            parameter_list: None,
            parts: Vec::new(),
            returns: None,
            annotation: None,
            outer_namespace: None,
        }
    }

    pub fn is_type(&self) -> bool {
        matches!(self.shape, Shape::Symbol(kind) if kind.is_type() && kind != SymbolKind::Type)
    }

    pub fn holds_declarations(&self) -> bool {
        self.is_type() || matches!(self.shape, Shape::Extension | Shape::Namespace | Shape::Group)
    }

    pub fn apply_visibility_by_name(&mut self) {
        for member in &mut self.symbol.members {
            member.exported = *self.visibility_by_name.get(member.name.as_str()).unwrap_or(&member.exported);
        }
    }

    pub fn signature(&self, kind: SymbolKind) -> String {
        if let Some(annotation) = self.annotation {
            return signature::of_value(&annotation.render());
        }
        let parts = || {
            let parts = self.parts.iter().take(MAX_SIGNATURE_PARTS).map(|part| part.render());
            parts.filter(|part| !part.is_empty()).collect::<Vec<_>>()
        };
        let returns = self.returns.map(Piece::render).unwrap_or_default();
        let returns = returns.trim_start_matches([':', ' ']);
        if kind.is_type() {
            return signature::of_type("", &parts());
        }
        if kind.is_value() {
            return signature::of_value(returns);
        }
        let mut parameters = self.parameter_list.map_or_else(|| parts().join(", "), Piece::render);
        if self.parameter_list.is_none() || !parameters.starts_with(['(', '[']) {
            parameters = signature::list(&[parameters]);
        }
        signature::of_function("", &parameters, returns)
    }
}
