//! Sets the link flags that a Node addon needs, and names this build's cache format.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// Records are what this code makes of a file, so any change to it starts a new cache.
const RECORD_INPUTS: [&str; 9] = [
    "src/extract",
    "src/language",
    "src/lexer",
    "src/model",
    "src/parser",
    "src/stack",
    "src/store",
    "src/text",
    "Cargo.lock",
];

fn main() -> io::Result<()> {
    napi_build::setup();
    // What is made from records, such as the graph, is quick to make again after any change at all.
    for (variable, inputs) in [("CACHE_FORMAT", &RECORD_INPUTS[..]), ("SOURCE_HASH", &["src"])] {
        let mut hasher = DefaultHasher::new();
        for input in inputs {
            println!("cargo::rerun-if-changed={input}");
            hash_tree(Path::new(input), &mut hasher)?;
        }
        println!("cargo::rustc-env={variable}={:016x}", hasher.finish());
    }
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
    } else if path.is_dir() {
        let mut entries =
            fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        entries.sort();
        entries.iter().try_for_each(|entry| hash_tree(entry, hasher))?;
    }
    Ok(())
}
