//! Gathers a file's declarations and references from its marks, by how they nest.

mod close;

use std::{cmp::Reverse, ops::Range};

use rustc_hash::FxHashSet;

use super::{
    Parsed, arrange,
    dialect::Dialect,
    docs::Docs,
    frame::Frame,
    imports::Imports,
    marks::{Declaration, Mark, Role, Shape},
    names::{end_in, is_word},
};
use crate::{
    extract::syntax::usage::is_capitalised,
    lexer::Lines,
    model::{self, Flaw, Language, Name, Relation, SymbolKind},
};

/// Everything that `marks` say about `source`.
/// `losses` are the bytes that the marks do not cover well, the gravest first.
pub(super) fn gather(
    dialect: &Dialect,
    mut marks: Vec<Mark>,
    losses: Vec<(Flaw, Range<usize>)>,
    source: &str,
) -> Parsed {
    marks.sort_by_key(|mark| {
        let rank = match &mark.role {
            Role::Declaration(declaration) => (0, declaration.name.start, declaration.pattern),
            Role::Raise | Role::Inert => (1, 0, 0),
            _ => (2, 0, 0),
        };
        (mark.range.start, Reverse(mark.range.end), rank)
    });
    let mut gatherer = Gatherer {
        dialect,
        source,
        lines: Lines::new(source),
        frames: vec![Frame::new(0..usize::MAX, Shape::Group, 0)],
        docs: Docs::new(source, dialect.language),
        imports: Imports::default(),
        uses: FxHashSet::default(),
        members: FxHashSet::default(),
        use_end: 0,
        inert_end: 0,
        default_name: "",
        namespace: Name::default(),
        parsed: Parsed::default(),
    };
    marks.into_iter().for_each(|mark| gatherer.add(mark));
    gatherer.parsed.outline.losses =
        losses.into_iter().map(|(flaw, bytes)| gatherer.lines.loss(flaw, bytes)).collect();
    gatherer.finish()
}

struct Gatherer<'a, 't> {
    dialect: &'a Dialect,
    source: &'a str,
    lines: Lines,
    /// The declarations around the current mark, the file first.
    frames: Vec<Frame<'a, 't>>,
    docs: Docs<'a>,
    imports: Imports,
    uses: FxHashSet<Name>,
    /// Dotted names, of which those count that start with what an import binds.
    members: FxHashSet<Name>,
    /// Names before this byte are parts of an import or of a longer name.
    use_end: usize,
    /// What looks like a call before this byte is none.
    inert_end: usize,
    default_name: &'a str,
    /// The full name of the namespace around the current mark.
    namespace: Name,
    parsed: Parsed,
}

impl<'a, 't> Gatherer<'a, 't> {
    fn add(&mut self, Mark { range, role }: Mark<'t>) {
        while self.frames.last().is_some_and(|frame| frame.range.end <= range.start) {
            self.close();
        }
        let (dialect, source) = (self.dialect, self.source);
        let text = source.get(range.clone()).unwrap_or_default();
        let Some((frame, outer)) = self.frames.split_last_mut() else { return };
        let is_ahead_of_name =
            frame.declarations.first().is_some_and(|first| range.start <= first.name.start);
        let type_reference = |name: Name, relation| {
            let end = range.start + end_in(text, &name);
            self.lines.reference(name, model::Role::Type, relation, end)
        };
        match role {
            Role::Declaration(declaration) => self.open(range, *declaration),
            Role::Closed => frame.are_members_public = false,
            // Swift's `private(set)` is only about the setter.
            Role::Visibility(is_public) if is_ahead_of_name && !source[range.end..].starts_with("(set") => {
                frame.symbol.exported = is_public;
                frame.are_members_public &= is_public || frame.shape != Shape::Extension;
            }
            Role::VisibilityOf(is_public) => {
                frame
                    .visibility_by_name
                    .insert(text.trim_start_matches([':', '(']).trim_end_matches(')'), is_public);
            }
            Role::Section => frame.are_members_public = !text.starts_with("private"),
            Role::Internal if !outer.iter().any(Frame::is_type) => frame.symbol.exported = false,
            Role::Readonly if is_ahead_of_name => frame.is_readonly = true,
            Role::Default => frame.symbol.is_default = true,
            Role::DefaultName => self.default_name = text,
            Role::Parameters(node) => drop(frame.parameter_list.get_or_insert(node)),
            Role::Parameter(node) => frame.parts.push(node),
            Role::Base(node) => {
                frame.parts.push(node);
                frame.symbol.references.push(type_reference(dialect.dotted(text), Relation::Base));
            }
            Role::Returns(node) => drop(frame.returns.get_or_insert(node)),
            Role::Annotation(piece) => drop(frame.annotation.get_or_insert(piece)),
            Role::Owner(name) => frame.receiver = name,
            Role::Receiver => frame.receiver = dialect.dotted(text),
            Role::Inert => self.inert_end = self.inert_end.max(range.end),
            Role::Call if range.start < self.inert_end => {}
            Role::Call => self.add_call(dialect.callee(source, range)),
            Role::CallOn(receiver) => self.add_call(Some((receiver + "." + text, range.end))),
            Role::Named(name) => drop(self.uses.insert(name)),
            Role::Member => drop(self.members.insert(dialect.dotted(text))),
            Role::Raise => {
                let owner = frame.owner;
                let raised = dialect.raised(text).map(|name| type_reference(name, Relation::Raised));
                self.frames[owner].symbol.references.extend(raised);
            }
            Role::Use
                if !is_capitalised(text.trim_start_matches([':', '\\'])) && text.chars().all(is_word) => {}
            Role::Use | Role::AnyUse => {
                let is_declared = frame.declarations.last().is_some_and(|last| last.name.end == range.end);
                if range.start >= self.use_end {
                    if !is_declared && !dialect.is_member(source, range.start) {
                        self.uses.insert(dialect.dotted(text));
                    }
                    self.uses.extend(dialect.with_package(source, range.clone()));
                }
                self.use_end = self.use_end.max(range.end);
            }
            Role::Comment => self.docs.add_comment(range),
            Role::Doc => self.docs.add_string(range),
            Role::InnerDoc if frame.symbol.doc.is_empty() => frame.symbol.doc = self.docs.of_string(range),
            Role::Prefix => self.docs.add_prefix(range),
            Role::Entry => self.parsed.facts.is_entry_point = true,
            Role::Import(form) => {
                self.docs.end_header();
                self.use_end = self.use_end.max(range.end);
                if let Some(exported) = self.imports.add(dialect, form, range, source, &self.lines) {
                    frame.visibility_by_name.insert(exported, true);
                }
            }
            Role::Visibility(_) | Role::Internal | Role::Readonly | Role::InnerDoc => {}
        }
    }

    fn add_call(&mut self, callee: Option<(Name, usize)>) {
        self.docs.end_header();
        let Some((name, end)) = callee else { return };
        // Some languages declare a function as they call one.
        let declared = self.frames.last().and_then(|frame| frame.declarations.last());
        if declared.is_some_and(|declared| declared.name.end == end) {
            return;
        }
        if self.dialect.has_free_functions && (!name.contains('.') || self.dialect.has_whole_names) {
            self.uses.insert(name.clone());
        } else if self.imports.has_aliases {
            self.members.insert(name.clone());
        }
        if self.dialect.has_free_functions && name.matches('.').count() > 1 {
            let start = end - name.rsplit('.').next().map_or(0, str::len);
            self.uses.extend(self.dialect.with_package(self.source, start..end));
        }
        let owner = self.frames[self.frames.len() - 1].owner;
        let call = self.lines.reference(name, model::Role::Call, Relation::Used, end);
        self.frames[owner].symbol.references.push(call);
    }

    fn open(&mut self, range: Range<usize>, mut declaration: Declaration) {
        let top = self.frames.len() - 1;
        let around = &mut self.frames[top];
        if around.range == range && !declaration.name.is_empty() && !around.declarations.is_empty() {
            if around.declarations.last().is_some_and(|last| last.name != declaration.name) {
                around.declarations.push(declaration);
            }
            return;
        }
        // C's `struct point { … } origin;` declares the type beside the variable, not inside it.
        let is_in_type_position = matches!(declaration.shape, Shape::Symbol(kind) if kind.is_type())
            && !around.is_type()
            && around.declarations.first().is_some_and(|first| range.end <= first.name.start);
        let mut doc = String::new();
        if is_in_type_position {
            doc = around.symbol.doc.clone();
            if declaration.name.is_empty() && around.shape == Shape::Symbol(SymbolKind::Type) {
                declaration.name = around.declarations[0].name.clone();
            }
        }
        let parent = top - usize::from(is_in_type_position);
        let is_macro = declaration.shape == Shape::Symbol(SymbolKind::Macro) && self.has_preprocessor();
        if !self.frames[parent].holds_declarations() && !is_macro {
            declaration.shape = Shape::Local;
        }
        let name = &self.source[declaration.name.clone()];
        let is_symbol = matches!(declaration.shape, Shape::Symbol(_)) && !name.is_empty();
        let owner = if is_symbol { top + 1 } else { self.frames[top].owner };
        let mut frame = Frame::new(range, declaration.shape, owner);
        frame.symbol.exported = self.frames[parent].are_members_public;
        if declaration.shape == Shape::Namespace {
            self.docs.end_header();
            self.use_end = declaration.name.end;
            self.enter_namespace(name, &mut frame);
        } else if is_symbol {
            frame.symbol.doc = if doc.is_empty() { self.docs.take(frame.range.start, name) } else { doc };
        }
        frame.declarations.push(declaration);
        self.frames.push(frame);
    }

    /// Whether macros belong to the file, wherever they stand.
    fn has_preprocessor(&self) -> bool {
        self.dialect.language.family() == Language::C
    }

    /// The file's package is the first namespace, followed inwards while it is empty.
    fn enter_namespace(&mut self, name: &str, frame: &mut Frame) {
        // Without a block, a namespace holds until the next one.
        let has_block = self.source.get(frame.range.clone()).is_some_and(|it| it.trim_end().ends_with('}'));
        let outer = if has_block || self.dialect.chains_namespaces {
            self.namespace.clone()
        } else {
            Name::default()
        };
        self.namespace = arrange::qualified(&outer, &self.dialect.dotted(name));
        let package = &mut self.parsed.facts.package;
        if package.is_empty()
            || *package == outer && self.frames.iter().all(|frame| frame.symbol.members.is_empty())
        {
            package.clone_from(&self.namespace);
        }
        frame.outer_namespace = has_block.then_some(outer);
    }
}
