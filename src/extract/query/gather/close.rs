//! Makes symbols of the declarations that have ended, and in the end the facts of the file.

use super::Gatherer;
use crate::{
    extract::{
        Parsed,
        query::{arrange, conventions::Gathered, frame::Frame, marks::Shape},
    },
    model::{Symbol, SymbolKind},
};

impl Gatherer<'_, '_> {
    pub fn close(&mut self) {
        let Some(mut frame) = self.frames.pop() else { return };
        frame.apply_visibility_by_name();
        if let Some(outer) = frame.outer_namespace.take() {
            self.namespace = outer;
        }
        let first = frame.declarations.first().map_or(0..0, |first| first.name.clone());
        let mut found = Vec::new();
        match frame.shape {
            Shape::Local => return,
            Shape::Symbol(_) if !first.is_empty() => found = self.symbols_of(frame),
            Shape::Extension => {
                let extended = self.dialect.dotted(&self.source[first]);
                for mut member in frame.symbol.members {
                    member.name = arrange::qualified(&extended, &member.name);
                    found.push(member);
                }
            }
            // The fields of a nameless struct mean something only as those of the type around it.
            Shape::Symbol(kind) if kind != SymbolKind::Enum && !self.frames.iter().any(Frame::is_type) => {}
            _ => found = frame.symbol.members,
        }
        let is_macro =
            self.has_preprocessor() && found.first().is_some_and(|symbol| symbol.kind == SymbolKind::Macro);
        let parent = if is_macro { Some(0) } else { self.frames.iter().rposition(Frame::holds_declarations) };
        if is_macro || !self.frames.iter().any(Frame::is_type) {
            for symbol in found.iter_mut().filter(|symbol| symbol.namespaces.is_empty()) {
                symbol.namespaces.push(self.namespace.clone());
            }
        }
        self.frames[parent.unwrap_or(0)].symbol.members.append(&mut found);
    }

    fn symbols_of(&self, mut frame: Frame) -> Vec<Symbol> {
        let end_line = self.lines.of(frame.range.end.saturating_sub(1));
        let mut symbols = Vec::with_capacity(frame.declarations.len());
        for declaration in std::mem::take(&mut frame.declarations) {
            let Shape::Symbol(mut kind) = declaration.shape else { continue };
            if frame.is_readonly && kind == SymbolKind::Variable {
                kind = SymbolKind::Constant;
            }
            let mut name = self.dialect.declared(&self.source[declaration.name.clone()]);
            if !frame.receiver.is_empty() {
                name = frame.receiver.clone() + "." + &name;
            }
            let line = self.lines.of(declaration.name.start);
            // Only the first of several names keeps what was gathered.
            let rest = Symbol { exported: frame.symbol.exported, ..Symbol::default() };
            symbols.push(Symbol {
                name,
                kind,
                signature: declaration.signature.unwrap_or_else(|| frame.signature(kind)),
                line,
                end_line: if declaration.is_prototype { line } else { end_line.max(line) },
                is_prototype: declaration.is_prototype && !kind.is_type(),
                ..std::mem::replace(&mut frame.symbol, rest)
            });
        }
        symbols.retain(|symbol| !symbol.name.is_empty());
        symbols
    }

    pub fn finish(mut self) -> Parsed {
        while self.frames.len() > 1 {
            self.close();
        }
        let mut file = self.frames.swap_remove(0);
        file.apply_visibility_by_name();
        let Parsed { facts, outline, .. } = &mut self.parsed;
        outline.references = file.symbol.references;
        let mut symbols = file.symbol.members;
        facts.imports = self.imports.finish(&mut symbols, self.members.iter().chain(&self.uses));
        symbols.iter_mut().for_each(|symbol| symbol.is_default |= symbol.name == self.default_name);
        (self.dialect.convention)(Gathered {
            symbols: &mut symbols,
            imports: &mut facts.imports,
            uses: &mut self.uses,
        });
        outline.symbols =
            arrange::arrange(self.dialect, symbols, &mut facts.package, &mut outline.references);
        if let Some(prefix) = self.dialect.private_prefix {
            outline.for_each_symbol(|symbol| symbol.exported &= !symbol.name.starts_with(prefix));
        }
        facts.is_entry_point |= arrange::has_main(&outline.symbols);
        facts.doc = if file.symbol.doc.is_empty() { self.docs.of_file() } else { file.symbol.doc };
        // A file's lead symbol has to be exported, and a package-private class is not.
        if let [only] = &outline.symbols[..]
            && !only.exported
            && only.kind.is_type()
            && facts.doc.is_empty()
        {
            facts.doc = only.doc.clone();
        }
        for name in facts.imports.iter().flat_map(|import| &import.names) {
            self.uses.remove(name.local());
        }
        arrange::drop_own_names(&mut self.uses, &outline.symbols);
        facts.uses = self.uses.into_iter().filter(|name| !name.is_empty()).collect();
        facts.uses.shrink_to_fit();
        self.parsed.comments = self.docs.into_ranges();
        self.parsed
    }
}
