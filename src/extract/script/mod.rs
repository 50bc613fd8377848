//! Reads TypeScript, JavaScript and the scripts of Vue, Svelte and Astro components, with oxc.

mod bindings;
mod body;
mod bundler;
mod commonjs;
mod component;
mod declarations;
mod fallback;
mod loaders;
mod members;
mod modules;
mod parse;
mod prototypes;
mod signature;
mod source;
mod wrappers;

use oxc_ast::ast::{ObjectExpression, Program};
use oxc_span::SourceType;
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) use self::component::imports_of_mdx;
use self::{body::Uses, modules::Export, parse::Outcome, source::Source, wrappers::Wrappers};
use super::{
    Parsed,
    assemble::symbols::{BY_KIND, SymbolTable},
};
use crate::{
    lexer::Lines,
    model::{FileFacts, Flaw, Import, Name, Outline},
    text::path,
};

/// The name of a default export that has none of its own.
const DEFAULT: &str = "default";

/// The state of reading one program. Its methods are spread over the sibling modules by topic.
struct Reader<'a> {
    source: Source<'a>,
    symbols: SymbolTable,
    imports: Vec<Import>,
    /// Exports of local names, which are settled last because the names may be declared further down.
    exports: Vec<Export>,
    /// Local names for CommonJS's `exports` object.
    export_objects: FxHashSet<&'a str>,
    /// Top-level object literals by name, in case one becomes `module.exports`.
    objects: FxHashMap<&'a str, &'a ObjectExpression<'a>>,
    /// The names and lines of private symbols whose members an exported alias already shows.
    aliased: FxHashSet<(Name, u32)>,
    uses: Uses<'a>,
    wrappers: Wrappers<'a>,
}

pub(super) fn read(path: &str, source: &str) -> Parsed {
    let extension = path::extension(path).to_ascii_lowercase();
    let dialect = match extension.as_str() {
        "vue" | "svelte" | "astro" => return component::read(path, source),
        "ts" | "mts" | "cts" => SourceType::ts().with_typescript_definition(path::name(path).contains(".d.")),
        "tsx" => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    let dialect = dialect.with_unambiguous(true);
    let mut parsed = read_dialect(source, dialect);
    // Nuxt imports composables such as `useCart` by itself. Other free names seldom lead to another file.
    parsed.facts.uses.retain(|name| name.starts_with("use"));
    parsed.facts.import_config = bundler::read(path, source, dialect).map(Box::new);
    parsed
}

fn read_dialect(source: &str, dialect: SourceType) -> Parsed {
    let (mut parsed, flaw, gaps) = match parse::parse(source, dialect, read_program) {
        Outcome::Clean(parsed) => return parsed,
        Outcome::Flawed(parsed, gaps) => (parsed, Flaw::SyntaxError, gaps),
        Outcome::Refused => (Parsed::default(), Flaw::NamesOnly, Vec::from_iter(Some(0..source.len()))),
    };
    fallback::add_names(&mut parsed, source, dialect, &gaps);
    parsed.facts.flaw = Some(flaw);
    let lines = Lines::new(source);
    parsed.outline.losses.splice(..0, gaps.into_iter().map(|gap| lines.loss(flaw, gap)));
    parsed
}

fn read_program<'a>(program: &'a Program<'a>) -> Parsed {
    let mut reader = Reader {
        source: Source::new(program),
        symbols: SymbolTable::new(&BY_KIND),
        imports: Vec::new(),
        exports: Vec::new(),
        export_objects: FxHashSet::from_iter(["exports"]),
        objects: FxHashMap::default(),
        aliased: FxHashSet::default(),
        uses: Uses::default(),
        wrappers: Wrappers::default(),
    };
    let doc = reader.source.take_file_doc(program);
    reader.read_program(program);
    reader.read_directives(program);
    reader.settle_imports();
    reader.settle_wrappers();
    let uses = reader.free_functions();
    reader.settle_exports(program);
    let is_entry_point = reader.uses.is_entry_point;
    let losses = reader.uses.too_deep.map(|it| reader.source.lines.loss(Flaw::TooDeep, source::bytes(it)));
    Parsed {
        facts: FileFacts { doc, imports: reader.imports, uses, is_entry_point, ..FileFacts::default() },
        outline: Outline {
            symbols: reader.symbols.into_sorted(),
            references: reader.uses.references,
            losses: Vec::from_iter(losses),
        },
        comments: reader.source.comments,
    }
}
