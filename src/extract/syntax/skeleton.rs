//! A file's declarations without their bodies, parsed by tree-sitter, with the way back to its tokens.

use std::{cell::RefCell, num::NonZeroU16, ops::Range};

use tree_sitter::{Language, Node, Tree};

use crate::{
    lexer::Tokens,
    model::{Flaw, LineRange, Loss, Symbol, SymbolKind},
};

/// Cutting up a file this small saves next to nothing, and parsing it whole finds every syntax error.
const MAX_UNCUT_BYTES: usize = 1024;
/// A damaged file is parsed again in parts only if none is longer than this.
const MAX_PART_BYTES: usize = 50_000;
/// Declarations nested deeper than this are not read, which bounds the readers' recursion.
const MAX_DEPTH: usize = 48;

/// The grammars' field names that readers ask for.
#[derive(Clone, Copy)]
pub enum Field {
    Body,
    Bounds,
    Definition,
    Left,
    Name,
    Parameters,
    Receiver,
    Result,
    ReturnType,
    Right,
    Superclasses,
    Trait,
    Type,
    TypeParameters,
    Value,
}

/// In the order of [`Field`].
const FIELD_NAMES: [&str; 15] = [
    "body",
    "bounds",
    "definition",
    "left",
    "name",
    "parameters",
    "receiver",
    "result",
    "return_type",
    "right",
    "superclasses",
    "trait",
    "type",
    "type_parameters",
    "value",
];

/// A grammar with its node kinds sorted into a reader's own `Kind`, so that no names are compared per node.
pub struct Grammar<Kind> {
    language: Language,
    kinds: Vec<Kind>,
    error: Kind,
    fields: [Option<NonZeroU16>; FIELD_NAMES.len()],
}

impl<Kind: Copy> Grammar<Kind> {
    /// Asks `classify` about each named node kind, about `ERROR`, and about `""` for anonymous nodes.
    pub fn new(language: Language, classify: fn(&str) -> Kind) -> Self {
        let name = |id| language.node_kind_for_id(id).filter(|_| language.node_kind_is_named(id));
        let kinds = (0..language.node_kind_count() as u16).map(|id| classify(name(id).unwrap_or_default()));
        let fields = FIELD_NAMES.map(|name| language.field_id_for_name(name));
        Self { kinds: kinds.collect(), error: classify("ERROR"), fields, language }
    }
}

/// The edits that turn a file into its skeleton. They are made in source order.
pub struct Cuts<'t> {
    tokens: &'t Tokens<'t>,
    text: String,
    /// After each edit, the offsets at which the skeleton and the source run together again.
    joins: Vec<(usize, usize)>,
    copied: usize,
    next_comment: usize,
}

impl<'t> Cuts<'t> {
    /// Starts with only the comments cut.
    pub fn new(tokens: &'t Tokens) -> Self {
        Self { tokens, text: String::new(), joins: vec![(0, 0)], copied: 0, next_comment: 0 }
    }

    /// Puts `filler` in place of the tokens in `range`, to spare the parser.
    pub fn cut(&mut self, range: Range<usize>, filler: &str) {
        if self.is_cutting() {
            self.rewrite(range, filler);
        }
    }

    /// Whether [`Self::cut`] does anything. A small, sound file is parsed whole.
    pub fn is_cutting(&self) -> bool {
        self.tokens.source.len() > MAX_UNCUT_BYTES || self.tokens.is_broken
    }

    /// Puts `filler` in place of the tokens in `range`, however small the file.
    pub fn rewrite(&mut self, range: Range<usize>, filler: &str) {
        let start = self.tokens.bytes(range.start).start;
        if !range.is_empty() && start >= self.copied {
            self.cut_comments_before(start);
            self.replace(start..self.tokens.bytes(range.end - 1).end, filler);
        }
    }

    /// Parses what is left.
    pub fn parse<Kind>(mut self, grammar: &'static Grammar<Kind>) -> Skeleton<'t, Kind> {
        let end = self.tokens.source.len();
        self.cut_comments_before(end);
        self.replace(end..end, "\n");
        let Self { tokens, text, joins, .. } = self;
        let mut skeleton = Skeleton {
            tokens,
            flaw: None,
            too_deep: RefCell::default(),
            grammar,
            text,
            joins,
            trees: Vec::new(),
        };
        let length = skeleton.text.len();
        match super::parse_part(&grammar.language, &skeleton.text, 0..length) {
            None => skeleton.flaw = Some(Flaw::TooComplex),
            Some(tree) if tree.root_node().has_error() => {
                skeleton.flaw = Some(Flaw::SyntaxError);
                skeleton.parse_apart(tree);
            }
            Some(tree) => {
                skeleton.flaw = tokens.is_broken.then_some(Flaw::SyntaxError);
                skeleton.trees.push(tree);
            }
        }
        skeleton
    }

    fn cut_comments_before(&mut self, end: usize) {
        while let Some(comment) = self.tokens.comments.get(self.next_comment).filter(|it| it.start < end) {
            self.next_comment += 1;
            if comment.start >= self.copied {
                self.replace(comment.clone(), " ");
            }
        }
    }

    fn replace(&mut self, bytes: Range<usize>, filler: &str) {
        self.text.push_str(self.tokens.source.get(self.copied..bytes.start).unwrap_or_default());
        self.text.push_str(filler);
        self.copied = bytes.end;
        self.joins.push((self.text.len(), bytes.end));
    }
}

/// A parsed skeleton.
pub struct Skeleton<'t, Kind: 'static> {
    /// The whole file.
    pub tokens: &'t Tokens<'t>,
    /// What went wrong in scanning or parsing it.
    pub flaw: Option<Flaw>,
    /// What a reader was refused for its depth.
    too_deep: RefCell<Vec<Loss>>,
    grammar: &'static Grammar<Kind>,
    text: String,
    joins: Vec<(usize, usize)>,
    trees: Vec<Tree>,
}

impl<Kind> Skeleton<'_, Kind> {
    /// Whether a reader may go into `node`, which is at `depth`. [`Self::depth_losses`] remembers a refusal.
    pub fn may_descend(&self, node: Node, depth: usize) -> bool {
        if depth >= MAX_DEPTH {
            self.too_deep.borrow_mut().push(self.loss(Flaw::TooDeep, node.byte_range()));
        }
        depth < MAX_DEPTH
    }

    /// Where scanning or parsing went wrong. That is the whole file where the parser cannot say.
    pub fn syntax_losses(&self) -> Vec<Loss> {
        let Some(flaw) = self.flaw else { return Vec::new() };
        let errors = self.trees.iter().filter(|_| flaw == Flaw::SyntaxError).flat_map(super::errors);
        let losses: Vec<_> = errors.map(|bytes| self.loss(flaw, bytes)).collect();
        if losses.is_empty() {
            vec![self.tokens.lines.loss(flaw, 0..self.tokens.source.len())]
        } else {
            losses
        }
    }

    /// What the reader was refused.
    pub fn depth_losses(&self) -> Vec<Loss> {
        self.too_deep.take()
    }

    /// Whether the skeleton's text has `filler` in it.
    pub fn contains(&self, filler: &str) -> bool {
        self.text.contains(filler)
    }

    /// The root of the file, or of each part of a damaged one.
    pub fn roots(&self) -> impl Iterator<Item = Node<'_>> {
        self.trees.iter().map(Tree::root_node)
    }

    /// The reader's name for what `node` is.
    pub fn kind(&self, node: Node) -> Kind
    where
        Kind: Copy,
    {
        self.grammar.kinds.get(usize::from(node.kind_id())).copied().unwrap_or(self.grammar.error)
    }

    /// The child of `node` in `field`.
    pub fn field<'n>(&self, node: Node<'n>, field: Field) -> Option<Node<'n>> {
        node.child_by_field_id(self.grammar.fields[field as usize]?.get())
    }

    /// The text of `node` in the skeleton.
    pub fn text(&self, node: Node) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    /// The tokens of `node`, those that were cut from it too.
    pub fn span(&self, node: Node) -> Range<usize> {
        let position = |offset| self.tokens.position(self.source_offset(offset));
        position(node.start_byte())..position(node.end_byte())
    }

    /// The spelling of the child of `node` in `field`, or nothing if there is none.
    pub fn spell(&self, node: Node, field: Field) -> String {
        self.field(node, field).map(|child| self.tokens.spell(self.span(child))).unwrap_or_default()
    }

    /// A symbol called `name` whose declaration is the tokens in `span`.
    pub fn symbol(&self, kind: SymbolKind, name: Node, span: &Range<usize>) -> Symbol {
        let end = self.tokens.bytes(span.end.saturating_sub(1)).end;
        let LineRange { line, end_line } =
            self.tokens.lines.range(self.source_offset(name.start_byte())..end);
        Symbol { name: self.text(name).into(), kind, line, end_line, ..Symbol::default() }
    }

    fn loss(&self, flaw: Flaw, bytes: Range<usize>) -> Loss {
        self.tokens.lines.loss(flaw, self.source_offset(bytes.start)..self.source_offset(bytes.end))
    }

    fn source_offset(&self, offset: usize) -> usize {
        let next = self.joins.partition_point(|&(joined, _)| joined <= offset);
        let (joined, in_source) = self.joins[next - 1];
        let limit = self.joins.get(next).map_or(self.tokens.source.len(), |&(_, in_source)| in_source);
        limit.min(in_source + (offset - joined))
    }

    /// Parses each declaration at the left margin alone, so that an error cannot swallow its neighbours.
    fn parse_apart(&mut self, whole: Tree) {
        let line_starts = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
        let is_declaration = |&start: &usize| {
            let offset = self.source_offset(start);
            let bytes = self.tokens.bytes(self.tokens.position(offset));
            bytes.start == offset && self.tokens.is_declaration_at(bytes)
        };
        let ends: Vec<_> = line_starts.filter(is_declaration).chain([self.text.len()]).collect();
        // Recovery is slow, and a long stretch with no declaration would only go through it again.
        let longest = ends.iter().scan(0, |start, &end| Some(end - std::mem::replace(start, end))).max();
        if ends.len() == 1 || longest > Some(MAX_PART_BYTES) {
            return self.trees.push(whole);
        }
        let mut start = 0;
        for end in ends {
            let Some(tree) = super::parse_part(&self.grammar.language, &self.text, start..end) else {
                self.flaw = Some(Flaw::TooComplex);
                return;
            };
            self.trees.push(tree);
            start = end;
        }
    }
}

/// The named children of `node`.
pub fn children(node: Node) -> impl Iterator<Item = Node> {
    let mut cursor = node.walk();
    let mut has_more = cursor.goto_first_child();
    let all = std::iter::from_fn(move || {
        let child = has_more.then(|| cursor.node())?;
        has_more = cursor.goto_next_sibling();
        Some(child)
    });
    all.filter(Node::is_named)
}
