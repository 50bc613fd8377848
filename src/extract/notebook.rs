//! Reads a Jupyter notebook: its Markdown cells as a document, and its code cells as one file of the kernel's language.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Parsed, document};
use crate::{
    language::Language,
    lexer::Lines,
    model::{FileFacts, LineRange, Reference},
};

/// The cell magics whose cell is still code of the kernel's language.
const TRANSPARENT_MAGICS: [&str; 3] = ["%%time", "%%capture", "%%prun"];

#[derive(Deserialize)]
struct Notebook<'a> {
    #[serde(borrow)]
    cells: Vec<Cell<'a>>,
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Cell<'a> {
    cell_type: String,
    /// One string, or a list of them. It is kept raw, since its place in the file gives its lines.
    #[serde(borrow)]
    source: &'a RawValue,
}

#[derive(Default, Deserialize)]
struct Metadata {
    kernelspec: Option<Kernel>,
}

#[derive(Deserialize)]
struct Kernel {
    language: Option<String>,
}

/// The cells' text, by kind.
struct Content {
    markdown: String,
    code: String,
    /// For each line of the code, the line of the file that it is stored on.
    line_numbers: Vec<u32>,
    /// The lines of all cells.
    count: u32,
    kernel: Option<Language>,
}

/// `source` as Python, with its code on the lines that it is stored on and all else in comments.
pub fn as_python(source: &str) -> String {
    let content = content(source).filter(|it| it.kernel == Some(Language::Python));
    let mut code = content.iter().flat_map(|it| it.line_numbers.iter().zip(it.code.lines())).peekable();
    let mut text = String::with_capacity(source.len());
    for (number, stored) in (1..).zip(source.lines()) {
        let own: Vec<_> =
            std::iter::from_fn(|| code.next_if(|(at, _)| **at == number)).map(|it| it.1).collect();
        match own.is_empty() {
            true => text.extend(["#", stored, "\n"]),
            false => text.extend([&own.join("; "), "\n"]),
        }
    }
    text
}

fn content(source: &str) -> Option<Content> {
    let notebook = serde_json::from_str::<Notebook>(source).ok()?;
    let stored = Lines::new(source);
    let (mut markdown, mut code, mut line_numbers, mut count) = (String::new(), String::new(), Vec::new(), 0);
    for cell in &notebook.cells {
        let (mut text, mut starts) = (String::new(), Vec::new());
        for part in serde_json::from_str(cell.source.get()).unwrap_or_else(|_| vec![cell.source]) {
            starts.push((text.len(), stored.of(part.get().as_ptr().addr() - source.as_ptr().addr())));
            text.push_str(&serde_json::from_str::<String>(part.get()).unwrap_or_default());
        }
        count += text.lines().count() as u32;
        let is_foreign =
            text.starts_with("%%") && !TRANSPARENT_MAGICS.iter().any(|magic| text.starts_with(magic));
        if cell.cell_type == "markdown" {
            markdown.extend([&text, "\n\n"]);
        } else if cell.cell_type == "code" && !is_foreign {
            for line in text.lines() {
                let offset = line.as_ptr().addr() - text.as_ptr().addr();
                line_numbers.push(starts[starts.partition_point(|&(start, _)| start <= offset) - 1].1);
                let indent = &line[..line.len() - line.trim_start().len()];
                let is_magic = line
                    .trim_start()
                    .strip_prefix(['%', '!'])
                    .is_some_and(|rest| rest.starts_with(|c: char| c == '%' || c.is_alphabetic()));
                code.extend(if is_magic { [indent, "pass\n"] } else { [line, "\n"] });
            }
        }
    }

    let kernel =
        notebook.metadata.kernelspec.and_then(|kernel| kernel.language).unwrap_or_else(|| "python".into());
    let is_kernel =
        |it: &Language| it.is_parsed() && !it.row().holds_values && it.label().eq_ignore_ascii_case(&kernel);
    Some(Content {
        markdown,
        code,
        line_numbers,
        count,
        kernel: Language::ALL.iter().copied().find(is_kernel),
    })
}

/// Reads `source`, with `read_code` for its code. Lines are those of the file as it is stored.
pub(super) fn read(path: &str, source: &str, read_code: fn(Language, &str, &str) -> Parsed) -> Parsed {
    let Some(Content { markdown, code, line_numbers, count, kernel }) = content(source) else {
        return Parsed::default();
    };
    let Parsed { facts, mut outline, .. } = kernel.map(|it| read_code(it, path, &code)).unwrap_or_default();
    // Imports are resolved as Python's, and a notebook's variables are its working data.
    let mut imports = if kernel == Some(Language::Python) { facts.imports } else { Vec::new() };
    for variable in outline.symbols.extract_if(.., |symbol| symbol.kind.is_value()) {
        outline.references.extend(variable.references);
    }
    // Cells are often left half written, which is no news.
    outline.losses.clear();

    let place = |line: &mut u32| {
        *line =
            line_numbers.get(line.saturating_sub(1) as usize).or(line_numbers.last()).copied().unwrap_or(1)
    };
    let place_all =
        |references: &mut Vec<Reference>| references.iter_mut().for_each(|it| place(&mut it.line));
    place_all(&mut outline.references);
    outline.for_each_symbol(|symbol| {
        let others = symbol.other_ranges.iter_mut().flat_map(|LineRange { line, end_line }| [line, end_line]);
        others.chain([&mut symbol.line, &mut symbol.end_line]).for_each(place);
        place_all(&mut symbol.references);
    });
    for import in &mut imports {
        import.names.iter_mut().map(|name| &mut name.line).chain([&mut import.line]).for_each(place);
    }
    let facts = FileFacts { lines: count, imports, ..document::of_cells(path, &markdown) };
    Parsed { facts, outline, ..Parsed::default() }
}
