//! The parser process: extracts the files that arrive on standard input, one at a time.

use std::{
    fs::File,
    io::{self, BufReader, Write},
    process::ExitCode,
    sync::{Arc, Mutex, PoisonError},
    thread,
};

use super::{
    allocator, limits,
    protocol::{self, Exit, GREETING, HEARTBEAT, Request},
    watchdog,
};
use crate::{
    error::catch_panic,
    extract::{self, Extraction},
    model::Flaw,
};

/// Standard output, which answers and heartbeats take turns at.
struct Output(Mutex<File>);

/// Serves the host until that goes away or a file passes a limit. Call it from the main thread, before any parse.
pub fn serve() -> ExitCode {
    allocator::count_tree_sitter();
    #[cfg(unix)]
    super::crash::report_by_exit_code();
    let Ok(output) = Output::open().map(Arc::new) else { return ExitCode::from(Exit::Starved as u8) };
    let answers = output.clone();
    let start_parser = || {
        thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(move || {
            let _ = answer_requests(&answers);
            watchdog::stop(Exit::HostGone)
        })
    };
    ExitCode::from(watchdog::watch(start_parser, || output.send(&HEARTBEAT)))
}

fn answer_requests(output: &Output) -> io::Result<()> {
    const PIPE_BYTES: usize = 64 << 10;
    let mut input = BufReader::with_capacity(PIPE_BYTES, io::stdin().lock());
    output.send(GREETING.as_bytes())?;
    loop {
        let frame = protocol::read_frame(&mut input)?;
        let Request { path, bytes, memory_bytes, flaw } =
            postcard::from_bytes(&frame).map_err(io::Error::other)?;
        watchdog::set_time_left(Some(limits::processor_time(bytes.len())));
        let read = || match flaw {
            None => Ok(extract::extract(path, bytes)),
            Some(flaw) => Ok(extract::extract_unparsed(path, bytes, flaw)),
        };
        // A reader's bug costs one file its symbols, not the project its map.
        let extraction = allocator::with_cap(memory_bytes, || catch_panic(read))
            .unwrap_or_else(|_| Extraction::flawed(Flaw::ReaderFailed));
        let answer = protocol::frame(&extraction);
        watchdog::set_time_left(None);
        output.send(&answer)?;
    }
}

impl Output {
    /// As a file, since `Stdout` would split a frame at its line breaks.
    fn open() -> io::Result<Self> {
        #[cfg(unix)]
        let stream = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
        #[cfg(windows)]
        let stream = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
        Ok(Self(Mutex::new(stream.into())))
    }

    fn send(&self, bytes: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).write_all(bytes)
    }
}
