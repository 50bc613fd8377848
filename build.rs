//! Sets the link flags that a Node addon needs, and names this build's cache format.

use std::{
    fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// Cached facts are what this code makes of a file, so any change to it starts a new cache.
const CACHE_INPUTS: [&str; 8] = [
    "src/discover/kind",
    "src/extract",
    "src/git",
    "src/model",
    "src/retrieve/history.rs",
    "src/store",
    "src/text",
    "Cargo.lock",
];

fn main() -> io::Result<()> {
    napi_build::setup();
    let mut hasher = DefaultHasher::new();
    for input in CACHE_INPUTS {
        println!("cargo::rerun-if-changed={input}");
        hash_tree(Path::new(input), &mut hasher)?;
    }
    println!("cargo::rustc-env=CACHE_FORMAT={:016x}", hasher.finish());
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
