//! Keeps the pairs, the index and the history up to date in a process that no agent waits for.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::OnceLock,
    time::Duration,
};

use crate::{
    config::Settings,
    disk,
    error::Result,
    hosts::unasked,
    model::{Control, Phase},
    project::{Project, has_root_pair},
    store::{SessionFault, SessionFile},
};

/// The hidden command that [`start`] runs.
pub(in crate::hosts) const COMMAND: &str = "refresh";
/// The name of the lock that a long refresh holds.
const INDEXING: &str = "indexing";
/// A refresh that parses more files than this is a long one.
const MANY_FILES: usize = 300;
/// Other hooks take that lock to test it too, but for less than this.
const PROBE_TIMEOUT: Duration = Duration::from_millis(20);

/// Begins a refresh that outlives this process.
pub(super) fn start(root: &Path) {
    let Ok(executable) = env::current_exe() else { return };
    let mut command = Command::new(executable);
    command.arg(COMMAND).arg("-C").arg(root).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    detach(&mut command);
    let _ = command.spawn();
}

/// Refreshes the project at `root`, unless another process is waiting to. So one runs and one waits, at most.
pub(in crate::hosts) fn run(root: Option<&Path>) -> Result<()> {
    let mut project = Project::open(root, &Settings::new())?;
    project.config.model = None;
    if !has_root_pair(&project.root) {
        return Ok(());
    }
    let queued = SessionFile::open(&project.root, COMMAND, Duration::ZERO);
    if queued.as_ref().is_err_and(|fault| *fault == SessionFault::Busy) {
        return Ok(());
    }
    if unasked::wants_bundles(&project) {
        project.read_history()?;
    }
    // Waits for the refresh that is running, and then lets another process queue behind this one.
    drop(disk::lock(&project.root, &project.control)?);
    drop(queued);
    project.control = holding_indexing_lock(project.root.clone());
    // The pairs wait for a git operation to end, but the hooks need the index meanwhile.
    unasked::refresh(&project)?.map_or(Ok(()), |_| project.warm_up())
}

/// Whether a refresh is parsing much of the project. A search would be late, and its writes would restart the refresh.
pub(super) fn is_indexing(root: &Path) -> bool {
    SessionFile::open(root, INDEXING, PROBE_TIMEOUT).is_err_and(|fault| fault == SessionFault::Busy)
}

/// A control that makes [`is_indexing`] true once its operation has many files to parse, for as long as it lives.
fn holding_indexing_lock(root: PathBuf) -> Control {
    let lock = OnceLock::new();
    Control::default().with_progress(move |progress| {
        if progress.phase == Phase::Parse && progress.total > MANY_FILES {
            lock.get_or_init(|| SessionFile::open(&root, INDEXING, unasked::TIMEOUT));
        }
    })
}

/// An agent may end a hook's whole process group.
#[cfg(unix)]
fn detach(command: &mut Command) {
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// A child would inherit our pipes whatever its own streams are, and the agent reads them to their end.
#[cfg(windows)]
#[allow(unsafe_code)]
fn detach(command: &mut Command) {
    use std::{
        io,
        os::windows::{
            io::{AsRawHandle, RawHandle},
            process::CommandExt,
        },
    };

    const HANDLE_FLAG_INHERIT: u32 = 1;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }
    for handle in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: it changes one flag of a handle of ours, and only fails on one that is not open.
        unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
    }
    command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW);
}
