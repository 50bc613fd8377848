//! Writes to the standard streams, whatever state the parent left them in.

use std::io::{self, ErrorKind, Write};

use crate::{
    error::{Error, Result},
    text,
};

/// Makes a full pipe wait rather than fail. Node leaves a pipe non-blocking once any script has touched it.
pub(super) fn make_blocking() {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;

        use rustix::fs::{OFlags, fcntl_getfl, fcntl_setfl};

        for stream in [io::stdin().as_fd(), io::stdout().as_fd(), io::stderr().as_fd()] {
            let _ = fcntl_getfl(stream).and_then(|flags| fcntl_setfl(stream, flags - OFlags::NONBLOCK));
        }
    }
}

/// Prints a result. A closed pipe, as under `head`, is the reader's choice and no error of ours.
pub(super) fn print(text: &str) -> Result<()> {
    match io::stdout().write_all([text.trim_end(), "\n"].concat().as_bytes()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(Error::io("standard output")),
    }
}

pub(super) fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "{}", text::printable(text));
}
