//! Lets the `bin` stub become the executable, so that signals, streams and the exit code need no relay.
//!
//! Node's own `process.execve` is missing before 22.15, and aborts when the program cannot be run.

#![allow(unsafe_code)]

use std::{ffi::CString, io};

use napi_derive::napi;

/// Replaces this process with `program`. Returns only if that fails, with the reason.
#[napi(catch_unwind)]
pub fn exec(program: String, arguments: Vec<String>) -> String {
    let words: Result<Vec<_>, _> = [program].into_iter().chain(arguments).map(CString::new).collect();
    let words = match words {
        Ok(words) => words,
        Err(error) => return error.to_string(),
    };
    let pointers: Vec<_> = words.iter().map(|word| word.as_ptr()).chain([std::ptr::null()]).collect();
    // SAFETY: `pointers` ends in null, and `words` outlives the call.
    unsafe {
        // Node marks even the standard streams to be closed by an exec.
        for stream in [libc::STDIN_FILENO, libc::STDOUT_FILENO, libc::STDERR_FILENO] {
            libc::fcntl(stream, libc::F_SETFD, 0);
        }
        // The standard library's `exec` would hand a damaged file to the shell.
        libc::execv(pointers[0], pointers.as_ptr());
    }
    io::Error::last_os_error().to_string()
}
