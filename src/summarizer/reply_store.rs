//! The user's store of replies that were paid for, each under both of its keys. Nothing evicts from it.
//!
//! Every project has a `src/` and a `package.json` much like every other's, so the text of such a generic item
//! is reused only within a family: the checkouts of one project, known by the outlines that they share.
//! So is any text that only its source hash finds, since that hash is rough, and text that was written from details
//! which the file at hand does not share.
//!
//! A store that cannot be opened or written is done without; `summaries.jsonl` still gets the text.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::{self, OpenOptions},
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{Connection, ErrorCode, OpenFlags, Statement};
use serde::{Deserialize, Serialize};

use super::{item::Item, key::sha256, lines::Line, summary::Summary};
use crate::{config, disk, error::Result, model::Control};

const FOLDER: &str = "paid";
const DATABASE: &str = "replies.db";
const SETUP: &str = "CREATE TABLE IF NOT EXISTS replies (
    key TEXT NOT NULL, family TEXT NOT NULL, summary TEXT NOT NULL, PRIMARY KEY (key, family)
) WITHOUT ROWID";
/// Marks text that came from a project's own file. It is not trusted, so it never leaves that project.
const IMPORTED: &str = "imported:";
/// This many shared outlines make two checkouts one family; in a small project, a third of them do.
const KINSHIP: usize = 20;

/// The JSON of a stored reply.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    summary: Summary,
    /// The hash of the details that the model may have seen beside the outline.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    details: Option<String>,
}

impl Stored {
    /// Whether all that the model saw is true of `item`, whose outline is the same.
    fn is_true_of(&self, item: &Item) -> bool {
        self.details.is_none() || self.details == item.details().hash()
    }
}

pub(super) struct ReplyStore {
    connection: Option<Connection>,
    own_family: String,
    /// The family that new replies join.
    family: String,
}

impl ReplyStore {
    /// Opens the store in `folder` for the project at `root`, if there is one.
    pub fn open(folder: Option<&Path>, root: &Path) -> Self {
        let connection = folder.and_then(|folder| connect(&folder.join(DATABASE)).ok());
        Self { connection, own_family: name_of(root), family: name_of(root) }
    }

    /// As [`Self::open`], but makes the store if it is missing, and sets a damaged one aside.
    pub fn create(folder: Option<&Path>, root: &Path) -> Self {
        let connection = folder.and_then(|folder| {
            let file = folder.join(DATABASE);
            let create = || {
                let _ =
                    disk::create_private_directory(folder).and_then(|()| disk::create_private_file(&file));
                connect(&file).and_then(|connection| connection.execute_batch(SETUP).map(|()| connection))
            };
            match create() {
                Err(error)
                    if matches!(
                        error.sqlite_error_code(),
                        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt)
                    ) =>
                {
                    fs::rename(&file, file.with_extension("damaged")).ok()?;
                    create().ok()
                }
                created => created.ok(),
            }
        });
        Self { connection, ..Self::open(None, root) }
    }

    /// Finds the family of the project whose items these are.
    pub fn join_family(&mut self, items: &[Item]) {
        let telling: Vec<_> = items.iter().filter(|item| !item.is_generic()).collect();
        let mut shared: BTreeMap<String, usize> = BTreeMap::new();
        for item in &telling {
            let mut families = BTreeSet::new();
            // The source hash goes first, since it mostly spares us reading the details.
            for key in keys(&item.path, &item.prompt_hash, &item.source_hash).rev() {
                for (family, stored) in self.rows(&key) {
                    if !families.contains(&family) && (key != item.prompt_hash || stored.is_true_of(item)) {
                        families.insert(family);
                    }
                }
            }
            families.into_iter().for_each(|family| *shared.entry(family).or_default() += 1);
        }
        shared.retain(|family, count| {
            !family.starts_with(IMPORTED) && *count >= telling.len().div_ceil(3).min(KINSHIP)
        });
        if let Some((family, _)) = shared.into_iter().max_by_key(|&(_, count)| count) {
            self.family = family;
        }
    }

    /// What was paid for `item` before.
    pub fn find(&self, item: &Item) -> Option<Summary> {
        keys(&item.path, &item.prompt_hash, &item.source_hash).find_map(|key| {
            let distance = |family: &str, stored: &Stored| match family.strip_prefix(IMPORTED) {
                Some(owner) => (owner == self.own_family).then_some(0),
                None if family == self.family || family == self.own_family => Some(1),
                None => {
                    (key == item.prompt_hash && !item.is_generic() && stored.is_true_of(item)).then_some(2)
                }
            };
            let rows = self.rows(&key).into_iter();
            Some(
                rows.filter_map(|(family, stored)| Some((distance(&family, &stored)?, stored.summary)))
                    .min()?
                    .1,
            )
        })
    }

    /// Saves a model's summaries, each with the hash of its details.
    pub fn save<'a>(&self, lines: impl Iterator<Item = (&'a Line, Option<String>)>) {
        self.insert(&self.family, lines);
    }

    /// Saves summaries that are leaving the project's file, in case their outlines come back.
    pub fn archive<'a>(&self, lines: impl Iterator<Item = &'a Line>) {
        self.insert(&format!("{IMPORTED}{}", self.own_family), lines.map(|line| (line, None)));
    }

    /// Files the replies that have a line's prompt hash under its source hash too, each within its own family.
    pub fn rekey<'a>(&self, lines: impl Iterator<Item = &'a Line>) {
        const COPY: &str =
            "INSERT OR IGNORE INTO replies SELECT ?, family, summary FROM replies WHERE key = ?";
        self.for_each_key(lines.map(|line| (line, &line.hash)), COPY, |copy, key, hash| {
            copy.execute([key, hash])
        });
    }

    fn insert<'a>(&self, family: &str, lines: impl Iterator<Item = (&'a Line, Option<String>)>) {
        let rows = lines.map(|(line, details)| {
            (
                line,
                serde_json::to_string(&Stored { summary: line.summary.clone(), details }).unwrap_or_default(),
            )
        });
        self.for_each_key(rows, "INSERT OR REPLACE INTO replies VALUES (?, ?, ?)", |insert, key, json| {
            insert.execute([key, family, json])
        });
    }

    /// Runs the statement `sql` for each key of each line, with that line's value, in one transaction.
    fn for_each_key<'a>(
        &self,
        lines: impl Iterator<Item = (&'a Line, impl AsRef<str>)>,
        sql: &str,
        run: impl Fn(&mut Statement, &str, &str) -> rusqlite::Result<usize>,
    ) -> Option<()> {
        let connection = self.connection.as_ref()?;
        let transaction = connection.unchecked_transaction().ok()?;
        let mut statement = connection.prepare(sql).ok()?;
        for (line, value) in lines {
            for key in keys(&line.path, &line.hash, &line.source) {
                run(&mut statement, &key, value.as_ref()).ok()?;
            }
        }
        transaction.commit().ok()
    }

    fn rows(&self, key: &str) -> Vec<(String, Stored)> {
        let select = |connection: &Connection| -> rusqlite::Result<Vec<(String, String)>> {
            let mut select =
                connection.prepare_cached("SELECT family, summary FROM replies WHERE key = ?")?;
            select.query_map([key], |row| row.try_into())?.collect()
        };
        let rows =
            self.connection.as_ref().and_then(|connection| select(connection).ok()).unwrap_or_default();
        rows.into_iter()
            .filter_map(|(family, json)| Some((family, serde_json::from_str(&json).ok()?)))
            .collect()
    }
}

/// The folder of the store: with the user's data, and never among the caches, which people delete.
/// A store that the first release left elsewhere is moved there.
pub fn folder() -> Option<PathBuf> {
    let folder = config::data_directory()?.join(FOLDER);
    // On Windows it used the local data folder, and we use the roaming one.
    let local = dirs::data_dir().zip(dirs::data_local_dir());
    let local = local.and_then(|(roaming, local)| Some(local.join(folder.strip_prefix(roaming).ok()?)));
    for old in config::cache_directory().map(|cache| cache.join(FOLDER)).into_iter().chain(local) {
        if old != folder && old.join(DATABASE).is_file() {
            take_over(&old, &folder);
        }
    }
    Some(folder)
}

/// Adds the replies in `old` to the store in `folder`, and removes them only once they are saved there.
fn take_over(old: &Path, folder: &Path) -> Option<()> {
    let connection = ReplyStore::create(Some(folder), folder).connection?;
    if fs::canonicalize(old).ok()? == fs::canonicalize(folder).ok()? {
        return None;
    }
    connection.execute("ATTACH ? AS old", [old.join(DATABASE).to_str()?]).ok()?;
    connection.execute_batch("INSERT OR IGNORE INTO replies SELECT * FROM old.replies; DETACH old").ok()?;
    fs::remove_file(old.join(DATABASE)).ok()?;
    for entry in fs::read_dir(old).ok()?.flatten() {
        if entry.file_name().to_str().is_some_and(is_lock_name) {
            let _ = fs::remove_file(entry.path());
        }
    }
    fs::remove_dir(old).ok()
}

/// Whether [`take_turn`] gives a file this name.
fn is_lock_name(name: &str) -> bool {
    let parts = name.strip_suffix(".lock").and_then(|stem| stem.split_once('-'));
    parts.is_some_and(|(kind, id)| {
        ["root", "names"].contains(&kind) && id.len() == 4 && id.bytes().all(|byte| byte.is_ascii_hexdigit())
    })
}

/// Waits until no other run is paying for this project, here or in a checkout whose root holds the same names.
/// Dropping the result, or dying, lets the next one in.
pub(super) fn take_turn(
    folder: Option<&Path>,
    root: &Path,
    items: &[Item],
    control: &Control,
) -> Result<Vec<fs::File>> {
    let Some(folder) = folder.filter(|folder| disk::create_private_directory(folder).is_ok()) else {
        return Ok(Vec::new());
    };
    let listing = items
        .iter()
        .find(|item| item.directory() == Some(""))
        .map(|item| format!("names-{}", &item.prompt_hash[..4]));
    // Always in this order, so that two runs cannot wait for each other.
    let names = [format!("root-{}", &name_of(root)[..4])].into_iter().chain(listing);
    let open = |name| {
        OpenOptions::new().create(true).truncate(false).write(true).open(folder.join(name + ".lock")).ok()
    };
    let locks: Vec<_> = names.filter_map(|name: String| open(name)).collect();
    locks.iter().try_for_each(|lock| disk::wait_for_lock(lock, control))?;
    Ok(locks)
}

/// The keys of a reply, the exact one first.
fn keys(
    path: &str,
    prompt_hash: &str,
    source_hash: &Option<String>,
) -> impl DoubleEndedIterator<Item = String> + use<> {
    let by_source = source_hash.as_ref().map(|hash| sha256(format!("{hash} {path}")));
    [prompt_hash.to_owned()].into_iter().chain(by_source)
}

fn connect(file: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open_with_flags(file, OpenFlags::default() - OpenFlags::SQLITE_OPEN_CREATE)?;
    connection.busy_timeout(Duration::from_secs(5))?;
    Ok(connection)
}

fn name_of(root: &Path) -> String {
    sha256(root.as_os_str().as_encoded_bytes())[..16].to_owned()
}
