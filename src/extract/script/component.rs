//! Vue, Svelte and Astro components: their script blocks, and the component itself as the default export.

use std::ops::Range;

use oxc_span::SourceType;
use rustc_hash::FxHashSet;

use super::{DEFAULT, Parsed, parse::blank};
use crate::{
    lexer::Lines,
    model::{Import, Name, Symbol, SymbolKind},
    text::{self, path},
};

pattern!(
    /// A comment, or a script tag that starts its line. A quoted attribute may hold `>`, as `generic` does.
    OPENING = r#"<!--|(?m:^|>)[ \t]*<script((?:[ \t\n](?:[^<>"']|"[^"]*"|'[^']*')*)?)>"#
);

pattern!(ATTRIBUTE = r#"[ \t\n](lang|src|type)=["']?([^"' \t\n]+)"#);

pattern!(
    /// A tag that may be a component's: capitalised, or with a hyphen.
    TAG = r"<([A-Z][A-Za-z0-9]*|[a-z][a-z0-9]*(?:-[a-z0-9]+)+)[ \t\n/>]"
);

/// The parts of a component that are not markup.
#[derive(Default)]
struct Blocks<'a> {
    scripts: Vec<Range<usize>>,
    language: &'a str,
    /// Scripts kept in other files, each with the end of its tag.
    sources: Vec<(&'a str, usize)>,
    /// The comment that opens the file, or Svelte's `@component` comment.
    doc: &'a str,
}

pub(super) fn read(path: &str, source: &str) -> Parsed {
    let [is_astro, is_vue, is_svelte] =
        ["astro", "vue", "svelte"].map(|it| path::extension(path).eq_ignore_ascii_case(it));
    let front = is_astro.then(|| front_matter(source)).flatten();
    let mut blocks = find_blocks(source, front.as_ref().map_or(0, |front| front.end));
    blocks.scripts.splice(..0, front);
    let mut code = String::with_capacity(source.len());
    for script in &blocks.scripts {
        code.extend(blank(&source[code.len()..script.start]));
        code.push_str(&source[script.clone()]);
    }
    let dialect = match blocks.language {
        _ if is_astro => SourceType::ts(),
        "ts" | "typescript" => SourceType::ts(),
        "tsx" => SourceType::tsx(),
        _ => SourceType::jsx(),
    };
    // Without an export, the script would be read as a classic one, whose names are all global.
    code.push_str("\nexport {}");
    let mut parsed = super::read_dialect(&code, dialect.with_module(true));
    parsed.comments.retain(|comment| comment.end <= source.len());
    let lines = Lines::new(source);
    let import =
        |&(path, at): &(&str, usize)| Import { source: path.into(), line: lines.of(at), ..Import::default() };
    parsed.facts.imports.extend(blocks.sources.iter().map(import));
    match is_vue {
        true => parsed.facts.uses.extend(unimported_tags(source, &blocks, &parsed.facts.imports)),
        false => parsed.facts.uses.clear(),
    }

    let symbols = &mut parsed.outline.symbols;
    let options = symbols.extract_if(.., |symbol| symbol.name == DEFAULT).last().unwrap_or_default();
    let mut component =
        Symbol { name: path::stem(path).into(), kind: SymbolKind::Class, line: 1, alias_of: None, ..options };
    (component.exported, component.is_default) = (true, true);
    component.end_line = source.lines().count().max(1) as u32;
    // Svelte's `export let` declares a property.
    let properties = symbols.extract_if(.., |it| it.exported && it.kind == SymbolKind::Variable && is_svelte);
    component.members.extend(properties.map(|property| Symbol { kind: SymbolKind::Field, ..property }));
    if component.doc.is_empty() {
        component.doc = text::first_sentence(blocks.doc);
    }
    if !symbols.iter().any(|symbol| symbol.is_default) {
        symbols.insert(0, component);
    }
    parsed
}

/// The components that the markup uses and the script does not import, as `PetCard` for `<pet-card>` too.
fn unimported_tags(source: &str, blocks: &Blocks, imports: &[Import]) -> Vec<Name> {
    let imported: FxHashSet<_> = imports.iter().flat_map(|it| &it.names).map(|name| name.local()).collect();
    let is_markup = |at: usize| {
        let next = blocks.scripts.partition_point(|script| script.end <= at);
        blocks.scripts.get(next).is_none_or(|script| at < script.start)
    };
    let tags = TAG.captures_iter(source).filter_map(|it| it.get(1)).filter(|tag| is_markup(tag.start()));
    let capitalised = |word: &str| word[..1].to_ascii_uppercase() + &word[1..];
    let names = tags.map(|tag| tag.as_str().split('-').map(capitalised).collect::<Name>());
    names.filter(|name| !imported.contains(name.as_str())).collect()
}

/// What an MDX document imports: in paragraphs that start with `import` or `export`, outside fenced examples.
pub(in crate::extract) fn imports_of_mdx(source: &str) -> Vec<Import> {
    let (mut code, mut fence, mut is_code, mut starts_paragraph) = (String::new(), "", false, true);
    for line in source.lines() {
        let text = line.trim();
        let marks = &text[..text.len() - text.trim_start_matches(['`', '~']).len()];
        if marks.len() >= 3 && marks.starts_with(fence) {
            fence = if fence.is_empty() { marks } else { "" };
        }
        let opens = starts_paragraph
            && fence.is_empty()
            && (line.starts_with("import ") || line.starts_with("export "));
        is_code = (is_code || opens) && !text.is_empty();
        starts_paragraph = text.is_empty() || text == "---";
        code.extend([if is_code { line } else { "" }, "\n"]);
    }
    match code.trim().is_empty() {
        true => Vec::new(),
        false => super::read_dialect(&code, SourceType::jsx().with_module(true)).facts.imports,
    }
}

/// The code between the `---` lines that open an Astro component.
fn front_matter(source: &str) -> Option<Range<usize>> {
    let code = source.trim_start().strip_prefix("---")?;
    let start = source.len() - code.len();
    Some(start..code.find("\n---").map_or(source.len(), |length| start + length + 1))
}

fn find_blocks(source: &str, mut at: usize) -> Blocks<'_> {
    let mut blocks = Blocks::default();
    while let Some(opening) = OPENING.captures_at(source, at) {
        let (tag, attributes) = (opening.get_match(), opening.get(1).map(|it| it.as_str()));
        let is_empty = attributes.is_some_and(|it| it.ends_with('/'));
        let closer = if attributes.is_some() { "</script" } else { "-->" };
        let length = if is_empty { Some(0) } else { source[tag.end()..].find(closer) };
        at = length.map_or(source.len(), |length| tag.end() + length);
        let Some(attributes) = attributes else {
            let comment = source[tag.end()..at].trim_start();
            let is_first = tag.start() == 0 && !comment.starts_with("svelte-ignore");
            blocks.doc =
                comment.strip_prefix("@component").unwrap_or(if is_first { comment } else { blocks.doc });
            continue;
        };
        let mut is_code = true;
        for (_, [name, value]) in ATTRIBUTE.captures_iter(attributes).map(|it| it.extract()) {
            match name {
                "lang" => blocks.language = value,
                "src" => blocks.sources.push((value, tag.end())),
                _ => is_code = value == "module" || value.ends_with("script"),
            }
        }
        blocks.scripts.extend(is_code.then_some(tag.end()..at));
    }
    blocks
}
