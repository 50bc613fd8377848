//! Measures the credential gate. `docs/secrets.md` has the method.
//!
//! With git checkouts as arguments, it prints each changed line, then the rate and the speed.
//! With none, it prints each planted credential that survives, then the recall.
#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::{fs, path::Path, process::Command, time::Instant};

use pi_project_map::text::{REDACTED, blank_secrets, redact};

const SOURCE_EXTENSIONS: &str =
    "c cc cpp cs dart ex exs go h hpp java js jsx kt mjs php py rb rs sh svelte swift ts tsx vue";
const MAX_MEAN_LINE_BYTES: usize = 200;
const BASE62: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";
const WORDS: [&str; 8] = ["maple", "tiger", "orbit", "velvet", "canyon", "pickle", "winter", "falcon"];
const DRAWS: usize = 20;

type Draw = fn(&mut Random) -> String;

fn main() {
    let roots: Vec<_> = std::env::args().skip(1).collect();
    if roots.is_empty() { planted() } else { real(&roots) }
}

fn real(roots: &[String]) {
    let files: Vec<_> = roots.iter().flat_map(|root| sources(root)).collect();
    let (mut lines, mut redactions) = (0, 0);
    for (path, source) in &files {
        for (number, (before, after)) in source.lines().zip(redact(source).lines()).enumerate() {
            lines += 1;
            if before != after && after.contains(REDACTED) {
                redactions += 1;
                let at = before.bytes().zip(after.bytes()).take_while(|(old, new)| old == new).count();
                let (from, to) = (at.saturating_sub(50), at + 50);
                let (from, at, to) = [from, at, to].map(|at| before.floor_char_boundary(at)).into();
                println!("{path}:{}\t{}»{}", number + 1, before[from..at].trim_start(), &before[at..to]);
            }
        }
    }
    let bytes: usize = files.iter().map(|(_, source)| source.len()).sum();
    let pass = |_| {
        let start = Instant::now();
        files.iter().for_each(|(_, source)| drop(std::hint::black_box(blank_secrets(source))));
        start.elapsed()
    };
    let speed = bytes as f64 / 1e6 / (0..5).map(pass).min().unwrap_or_default().as_secs_f64();
    let rate = f64::from(redactions) * 1e5 / f64::from(lines);
    eprintln!("{redactions} of {lines} lines redacted, {rate:.1} per 100,000; {speed:.0} MB/s");
}

/// The tracked source files of a checkout, less minified ones.
fn sources(root: &str) -> Vec<(String, String)> {
    let listed = Command::new("git").args(["-C", root, "ls-files", "-z"]).output().expect("git runs").stdout;
    let is_source = |path: &&str| SOURCE_EXTENSIONS.split(' ').any(|it| path.rsplit('.').next() == Some(it));
    let read = |path: &str| Some((path.to_owned(), fs::read_to_string(Path::new(root).join(path)).ok()?));
    let mut files: Vec<_> =
        String::from_utf8_lossy(&listed).split('\0').filter(is_source).filter_map(read).collect();
    files.retain(|(_, source)| source.len() <= source.lines().count() * MAX_MEAN_LINE_BYTES);
    files
}

fn planted() {
    let mut random = Random(1);
    let alphabets: [(&str, Draw); 10] = [
        ("base62, 32", |it| it.text(BASE62, 32)),
        ("base62, 12", |it| it.text(BASE62, 12)),
        ("base64, 40", |it| it.text(&format!("{BASE62}+/"), 40)),
        ("base32, 26", |it| it.text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 26)),
        ("hex, 32", |it| it.text("0123456789abcdef", 32)),
        ("UUID", |it| [8, 4, 4, 4, 12].map(|length| it.text("0123456789abcdef", length)).join("-")),
        ("lower case, 16", |it| it.text(&BASE62[26..52], 16)),
        ("with symbols, 14", |it| it.text(&format!("{BASE62}!#$%*?^~"), 14)),
        ("word and digits", |it| it.word().to_owned() + &it.text("0123456789", 3)),
        ("two words", |it| [it.word(), it.word()].concat()),
    ];
    let shapes: Vec<_> = include_str!("shapes.txt").lines().collect();
    for (name, draw) in alphabets {
        let mut caught = 0;
        for shape in shapes.iter().cycle().take(shapes.len() * DRAWS) {
            let secret = draw(&mut random);
            let line = shape.replacen("@@", &secret, 1) + "\n";
            let shown = redact(&line);
            // A credential counts as caught only if no six characters of it are left in a row.
            match (6..=secret.len()).any(|end| shown.contains(&secret[end - 6..end])) {
                true => print!("{name}\t{shape}\t{shown}"),
                false => caught += 1,
            }
        }
        eprintln!("{name}: {:.1}%", f64::from(caught) * 100.0 / (shapes.len() * DRAWS) as f64);
    }
}

/// Seeded, so that every run plants the same values.
struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn text(&mut self, alphabet: &str, length: usize) -> String {
        (0..length).map(|_| char::from(alphabet.as_bytes()[self.below(alphabet.len())])).collect()
    }

    fn word(&mut self) -> &'static str {
        WORDS[self.below(WORDS.len())]
    }
}
