//! The uses of any file's symbols, and what any edit broke, are on lines that the file has.

#![no_main]

use pi_project_map::{
    extract::extract,
    impact::{Diff, Inquiry, Revised, analyze},
    model::{Control, File},
    text,
};
use pi_project_map_fuzz::{CODE_PATHS, file_of, project};

const MAX_TARGETS: usize = 3;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((path, bytes)) = file_of(&CODE_PATHS, data) else { return };
    let before = text::decode(bytes);
    // The edit takes out the first quarter.
    let source = &before[before.floor_char_boundary(before.len() / 4)..];
    let lines = source.split(['\n', '\r']).count() as u32;
    let snapshot = project(&[(path, source)]);
    let facts = extract(path, before.as_bytes()).facts;
    let revised = vec![Revised { path: path.to_owned(), before: Some((before.to_string(), facts)) }];
    let diff = Diff { revised, commits: Vec::new() };

    let at_line = |share: usize| format!("./{path}:{}", 1 + lines as usize * share / MAX_TARGETS);
    let about = (0..MAX_TARGETS).map(|share| Inquiry::about(vec![at_line(share)]));
    let trace = Inquiry { to: Some(at_line(0)), ..Inquiry::about(vec![at_line(MAX_TARGETS - 1)]) };
    let review = Inquiry { diff: Some("HEAD".into()), ..Inquiry::about(Vec::new()) };
    for inquiry in about.chain([trace, review]) {
        let read = |_: &File| Some(source.to_owned());
        let Ok(result) = analyze(&snapshot, &read, &inquiry, &diff, &Control::default()) else { continue };
        let mut places =
            result.references.iter().map(|it| it.line).chain(result.broken.iter().map(|it| it.line));
        assert!(places.all(|line| (1..=lines).contains(&line)), "{result:?}");
        assert_eq!(text::printable(&result.text()), result.text());
    }
});
