//! File access that never follows a symlink, never blocks on a FIFO and never leaves half a file.

use std::{
    fs::{self, Metadata, OpenOptions},
    io::{self, ErrorKind, Read, Write},
    path::Path,
    time::{Duration, SystemTime, UNIX_EPOCH},
};

use crate::{
    error::{Error, Result},
    model::Control,
    text::path,
};

/// How the name of a file that is still being written begins.
const TEMPORARY_PREFIX: &str = ".pi-map.tmp-";

/// Who besides its owner may read a file, as a mask for the mode of one that quotes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Readers(u32);

impl Readers {
    /// Everyone, as far as the umask allows.
    pub const ALL: Self = Self(0o666);

    /// Nobody else.
    pub const OWNER: Self = Self(0o600);

    /// Those who may read a file, or enter a directory.
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let mode = std::os::unix::fs::MetadataExt::mode(metadata);
        #[cfg(not(unix))]
        let mode = 0o777;
        let others_bit = if metadata.is_dir() { 0o001 } else { 0o004 };
        let class = |shift: u32| if mode & (others_bit << shift) == 0 { 0 } else { 0o006 << shift };
        Self(0o600 | class(3) | class(0))
    }

    /// Those who are among both.
    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Default for Readers {
    fn default() -> Self {
        Self::ALL
    }
}

/// What a `stat` says about a file's content.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// Its size.
    pub bytes: u64,
    /// Changes whenever the file does. `None` for a file so new that it could change again within the same clock tick.
    pub version: Option<u64>,
    /// Who may read it.
    pub readers: Readers,
}

impl Stamp {
    /// The stamp of a file that was looked at no earlier than `now`.
    pub fn new(metadata: &Metadata, now: SystemTime) -> Self {
        let since_epoch = |time: SystemTime| time.duration_since(UNIX_EPOCH).unwrap_or_default();
        let modified = metadata.modified().map(since_epoch).unwrap_or_default();
        // Unlike the modification time, the change time cannot be set back.
        #[cfg(unix)]
        let (changed, inode) = {
            use std::os::unix::fs::MetadataExt;
            (Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32), metadata.ino())
        };
        #[cfg(not(unix))]
        let (changed, inode) =
            (modified, metadata.created().map_or(0, |time| since_epoch(time).as_nanos() as u64));

        // Whole seconds betray a file system with a coarse clock.
        let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2100 } else { 50 });
        let fields = [metadata.len(), inode, modified.as_nanos() as u64, changed.as_nanos() as u64];
        let version = xxhash_rust::xxh3::xxh3_64(fields.map(u64::to_le_bytes).as_flattened());
        Self {
            bytes: metadata.len(),
            version: (changed + tick < since_epoch(now)).then_some(version),
            readers: Readers::of(metadata),
        }
    }

    /// Whether the file certainly still holds what it held at `earlier`.
    pub fn vouches_for(self, earlier: Option<u64>) -> bool {
        self.version.is_some() && self.version == earlier
    }
}

/// The bytes of the regular file at `path`. The caller answers for the directories above it.
pub fn read_regular(path: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
    let (file, metadata) = open_regular(path)?;
    if metadata.len() > max_bytes {
        return Err(io::Error::new(ErrorKind::FileTooLarge, format!("larger than {max_bytes} bytes")));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The first lines of the regular file at `path`, which are enough to tell whose it is.
pub fn read_start(path: &Path) -> io::Result<String> {
    const BYTES: u64 = 2048;
    let mut bytes = Vec::new();
    open_regular(path)?.0.take(BYTES).read_to_end(&mut bytes)?;
    Ok(crate::text::decode(&bytes).into_owned())
}

/// The bytes of `relative` under `root`, or `None` if there is no such file. A symlink on the way is an error.
pub fn read(root: &Path, relative: &str, max_bytes: u64) -> Result<Option<Vec<u8>>> {
    let read = refuse_links(root, relative).and_then(|()| read_regular(&root.join(relative), max_bytes));
    match read {
        Err(error) if is_absent(&error) => Ok(None),
        read => read.map(Some).map_err(Error::io(relative)),
    }
}

/// Replaces `relative` under `root` in one step, making its directory if need be.
pub fn write(root: &Path, relative: &str, bytes: &[u8], readers: Readers) -> Result<()> {
    Destinations::check(root, [relative])?.write(relative, bytes, readers)
}

/// Files to write under a root, with no symlink on the way to any of them.
pub struct Destinations<'a> {
    root: &'a Path,
}

impl<'a> Destinations<'a> {
    /// Looks once at each directory above `files`. Doing so for each file would be cubic in a tree's depth.
    pub fn check<'f>(root: &'a Path, files: impl IntoIterator<Item = &'f str>) -> Result<Self> {
        let mut seen = rustc_hash::FxHashSet::from_iter([""]);
        for file in files {
            for directory in path::ancestors(file).take_while(|&directory| seen.insert(directory)) {
                match refuse_link(root, directory) {
                    Err(error) if is_absent(&error) => {}
                    checked => checked.map_err(Error::io(file))?,
                }
            }
        }
        Ok(Self { root })
    }

    /// Replaces `relative`, which is one of them, in one step, making its directory if need be.
    pub fn write(&self, relative: &str, bytes: &[u8], readers: Readers) -> Result<()> {
        fs::create_dir_all(self.root.join(path::parent(relative)))
            .and_then(|()| replace(&self.root.join(relative), bytes, readers))
            .map_err(Error::io(relative))
    }
}

/// Replaces the file at `target` in one step.
pub fn replace(target: &Path, bytes: &[u8], readers: Readers) -> io::Result<()> {
    let writer = format!("{}-{:?}", std::process::id(), std::thread::current().id());
    let temporary = target.with_file_name(TEMPORARY_PREFIX.to_owned() + &writer.replace(['(', ')'], ""));
    let written = create_new(&temporary, readers)
        .and_then(|mut file| file.write_all(bytes))
        .and_then(|()| once_released(|| fs::rename(&temporary, target)));
    if written.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    written
}

/// Takes the rights to the regular file at `path` from all but `readers`.
#[cfg_attr(not(unix), expect(unused_variables, reason = "a file has its folder's rights there"))]
pub fn restrict(path: &Path, readers: Readers) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let (file, metadata) = open_regular(path)?;
        file.set_permissions(fs::Permissions::from_mode(metadata.permissions().mode() & readers.0))?;
    }
    Ok(())
}

/// Whether `name` is that of a file that [`replace`] was writing.
pub fn is_temporary(name: &str) -> bool {
    let numbers = name.strip_prefix(TEMPORARY_PREFIX).and_then(|writer| writer.split_once("-ThreadId"));
    numbers.is_some_and(|(process, thread)| process.parse::<u32>().is_ok() && thread.parse::<u64>().is_ok())
}

/// Removes the file `relative` under `root`, if it is there.
pub fn remove(root: &Path, relative: &str) -> Result<()> {
    match once_released(|| fs::remove_file(root.join(relative))) {
        Err(error) if is_absent(&error) => Ok(()),
        removed => removed.map_err(Error::io(relative)),
    }
}

/// Makes a directory, and any above it, that only its owner can read.
pub fn create_private_directory(directory: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(directory)
}

/// Makes an empty file that only its owner can read, and says whether it was missing.
pub fn create_private_file(file: &Path) -> io::Result<bool> {
    // Never opens an existing file: closing it again would drop this process's SQLite locks on it.
    match create_new(file, Readers::OWNER) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        created => created.map(|_| true),
    }
}

/// Waits until no other thread or process writes maps under `root`. Dropping the result, or dying, lets the next one in.
pub fn lock(root: &Path, control: &Control) -> Result<fs::File> {
    // Locking the root itself leaves nothing behind, but Windows locks only files.
    let file = if cfg!(unix) {
        fs::File::open(root)
    } else {
        let id = xxhash_rust::xxh3::xxh3_64(root.as_os_str().as_encoded_bytes());
        let lock = std::env::temp_dir().join(format!("pi-project-map-{id:016x}.lock"));
        OpenOptions::new().create(true).truncate(false).write(true).open(lock)
    };
    let file = file.map_err(Error::io(root))?;
    // A file system without locks still gets whole files, since each write is a rename.
    wait_for_lock(&file, control)?;
    Ok(file)
}

/// Locks `file`, once no one else has. On a file system without locks it does nothing.
pub fn wait_for_lock(file: &fs::File, control: &Control) -> Result<()> {
    while let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
        control.check()?;
        std::thread::sleep(Duration::from_millis(5));
    }
    Ok(())
}

/// Whether this process may make files in `directory`.
pub fn is_writable(directory: &Path) -> bool {
    #[cfg(unix)]
    return !matches!(
        rustix::fs::access(directory, rustix::fs::Access::WRITE_OK),
        Err(rustix::io::Errno::ACCESS | rustix::io::Errno::ROFS)
    );
    // Windows says so only when a write is tried.
    #[cfg(not(unix))]
    return directory.is_dir();
}

/// Whether `error` means that the file is not there.
pub fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Windows refuses to replace or remove a file that a virus scanner, an indexer or an editor has open for a moment.
fn once_released(change: impl Fn() -> io::Result<()>) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    // Each is twice the last, from 1 ms: two seconds in all.
    let pauses = if cfg!(windows) { 11 } else { 0 };
    for pause in 0..pauses {
        match change() {
            Err(error) if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) => {
                std::thread::sleep(Duration::from_millis(1 << pause))
            }
            outcome => return outcome,
        }
    }
    change()
}

fn open_regular(path: &Path) -> io::Result<(fs::File, Metadata)> {
    let irregular = || io::Error::other("not a regular file");
    // Windows' flag for not following a link would also keep a file in the cloud from being fetched.
    if cfg!(windows) && !fs::symlink_metadata(path)?.is_file() {
        return Err(irregular());
    }
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NOFOLLOW | libc::O_NONBLOCK);
    let file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(irregular()) }
}

#[cfg_attr(not(unix), expect(unused_variables, reason = "a new file takes its folder's rights there"))]
fn create_new(file: &Path, readers: Readers) -> io::Result<fs::File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, readers.0);
    options.write(true).create_new(true).open(file)
}

fn refuse_links(root: &Path, relative: &str) -> io::Result<()> {
    let ends = relative.match_indices('/').map(|(at, _)| at).chain([relative.len()]);
    let mut prefixes = ends.map(|end| &relative[..end]).filter(|prefix| !prefix.is_empty());
    prefixes.try_for_each(|prefix| refuse_link(root, prefix))
}

fn refuse_link(root: &Path, relative: &str) -> io::Result<()> {
    if fs::symlink_metadata(root.join(relative))?.is_symlink() {
        return Err(io::Error::other(format!("{relative} is a symlink, and those are never followed")));
    }
    Ok(())
}
