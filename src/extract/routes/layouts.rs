//! Routes that are the paths of files, as in Next.js and SvelteKit.

use super::{
    Parsed, Route,
    table::{LAYOUTS, Layout},
};
use crate::{
    language::pattern,
    model::{LineRange, Symbol},
    text::path,
};

/// The routes of the script at `file`.
pub(super) fn routes(file: &str, source: &str, parsed: &Parsed) -> Vec<Route> {
    let Some((layout, path)) =
        LAYOUTS.iter().find_map(|layout| Some((layout, served_at(layout, file, source)?)))
    else {
        return Vec::new();
    };
    let mut routes = Vec::new();
    for &(export, verb) in layout.exports {
        let mut add = |suffix: &str, name: &str, line, end_line| {
            let handler = (name != "default").then(|| (name.into(), line, column_of(name, line, source)));
            let name = format!("{verb} {path}{suffix}");
            routes.push(Route {
                name,
                lines: LineRange { line, end_line },
                handler,
                body: None,
                doc: String::new(),
            });
        };
        let is_export =
            |it: &&Symbol| if export == "default" { it.is_default } else { it.exported && it.name == export };
        match parsed.outline.symbols.iter().find(is_export) {
            // SvelteKit tells a page's actions apart by the query.
            Some(actions) if export == "actions" && !actions.members.is_empty() => {
                for action in &actions.members {
                    let suffix =
                        if action.name == "default" { String::new() } else { format!("?/{}", action.name) };
                    add(&suffix, &format!("actions.{}", action.name), action.line, action.end_line);
                }
            }
            // A component is the whole of its file, which has no name in it.
            Some(_) if file.ends_with(".svelte") => add("", "default", 1, 1),
            Some(symbol) => {
                let name = symbol.alias_of.as_ref().unwrap_or(&symbol.name);
                add("", name, symbol.line, symbol.end_line);
            }
            None => {
                let passed_on =
                    parsed.facts.imports.iter().filter(|it| it.is_reexport).flat_map(|it| &it.names);
                passed_on
                    .filter(|it| it.local() == export)
                    .take(1)
                    .for_each(|it| add("", &it.name, it.line, it.line));
            }
        }
    }
    routes
}

/// The path that `file` is served at, if it fits `layout`.
fn served_at(layout: &Layout, file: &str, source: &str) -> Option<String> {
    if !file.contains(layout.top) || !pattern::fits(path::name(file), layout.files) {
        return None;
    }
    // Next.js serves no component of Vue, Svelte or Astro.
    if layout.files == "*" && !pattern::fits(path::extension(file), "js jsx ts tsx") {
        return None;
    }
    let parts: Vec<_> = file.split('/').collect();
    // A package may be called `app` too.
    let in_sources = parts.windows(2).position(|pair| pair == ["src", layout.top]).map(|at| at + 1);
    let top = in_sources.or(parts.iter().position(|part| *part == layout.top))?;
    let (name, folders) = parts[top + 1..].split_last()?;
    let own = name.rsplit_once('.').map(|(own, _)| own).filter(|own| layout.files == "*" && *own != "index");
    // Groups and slots only arrange the files.
    let is_served = |part: &&str| !(part.starts_with('@') || part.starts_with('(') && part.ends_with(')'));
    let served: Vec<_> = folders.iter().copied().filter(is_served).chain(own).collect();
    let is_private = layout.top != "routes" && served.iter().any(|part| part.starts_with('_'));
    let fits = parts[top + 1..].join("/").starts_with(layout.start)
        && layout.words.iter().any(|word| source.contains(word));
    (fits && !is_private).then(|| ["/", &served.join("/")].concat())
}

fn column_of(name: &str, line: u32, source: &str) -> Option<u32> {
    let text = source.lines().nth((line as usize).checked_sub(1)?)?;
    Some(text.find(name.rsplit('.').next()?)? as u32)
}
