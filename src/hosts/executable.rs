//! The way into the native executable, which is either the command line or a parser process.

use std::{env, process::ExitCode, thread};

use super::{cli, silence_panics};
use crate::{parser, project::STACK_BYTES};

/// Runs the executable with this process's arguments.
pub fn run_executable() -> ExitCode {
    silence_panics();
    if env::args_os().nth(1).is_some_and(|first| first == parser::CHILD_ARGUMENT) {
        return parser::serve();
    }
    if let Some(path) = env::current_exe().ok().or_else(|| env::args_os().next().map(Into::into)) {
        parser::set_executable(path);
    }
    #[cfg(unix)]
    survive_file_size_limit();
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(|| cli::run(env::args_os().skip(1)));
    let code = worker.ok().and_then(|worker| worker.join().ok()).unwrap_or(cli::FAILURE);
    ExitCode::from(code as u8)
}

/// A write past `ulimit -f` then fails like any other, rather than killing us with a file half made.
#[cfg(unix)]
#[allow(unsafe_code)]
fn survive_file_size_limit() {
    // SAFETY: ignoring a signal installs no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}
