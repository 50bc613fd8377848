//! mimalloc with a cap on what one file takes, in Rust and in tree-sitter's C.
//!
//! Counting allocations gives the same verdict on every machine, which a limit set by the system would not.

#![allow(unsafe_code)]

use std::{
    alloc::{GlobalAlloc, Layout},
    ffi::c_void,
    sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed},
};

use mimalloc::{MiMalloc, sys};

use super::{protocol::Exit, watchdog};

/// Never set in a host, where the count costs one branch.
static IS_CAPPED: AtomicBool = AtomicBool::new(false);
/// Only the parser's thread allocates under a cap, so a plain load and store will do.
static BYTES_LEFT: AtomicIsize = AtomicIsize::new(0);

/// The global allocator. It counts only in a parser process.
pub struct CountingAllocator;

/// Runs `work`, and ends the process if that ever holds more than `bytes`.
pub fn with_cap<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    BYTES_LEFT.store(bytes.cast_signed(), Relaxed);
    IS_CAPPED.store(true, Relaxed);
    let result = work();
    IS_CAPPED.store(false, Relaxed);
    result
}

/// Returns to the system what this thread and the workers have freed. An idle thread would keep it.
pub fn release_memory() {
    // SAFETY: it may be called on any thread, and touches only what is free.
    let collect = || unsafe { sys::mi_collect(true) };
    rayon::spawn_broadcast(move |_| collect());
    collect();
}

/// Has tree-sitter allocate here too, which is also faster than the system's `malloc`.
pub fn count_tree_sitter() {
    // SAFETY: the four are of one family, align as `malloc` does and never give null. Nothing is parsed yet.
    unsafe { tree_sitter::set_allocator(Some(tree_sitter::Allocator { malloc, calloc, realloc, free })) };
}

/// Counts a block that changes from `old` bytes to `new`.
#[inline]
fn count(old: usize, new: usize) {
    if IS_CAPPED.load(Relaxed) {
        let left = BYTES_LEFT.load(Relaxed).saturating_add_unsigned(old).saturating_sub_unsigned(new);
        BYTES_LEFT.store(left, Relaxed);
        if left < 0 {
            give_up(Exit::MemoryLimit);
        }
    }
}

/// Exits as starved if the system refused `block`. A crash would follow otherwise, and be blamed on the file.
#[inline]
fn granted<T>(block: *mut T) -> *mut T {
    if block.is_null() && IS_CAPPED.load(Relaxed) {
        give_up(Exit::Starved);
    }
    block
}

#[cold]
fn give_up(exit: Exit) -> ! {
    IS_CAPPED.store(false, Relaxed);
    watchdog::stop(exit)
}

// SAFETY: each call goes to mimalloc unchanged, and counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        granted(unsafe { MiMalloc.alloc(layout) })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(0, layout.size());
        granted(unsafe { MiMalloc.alloc_zeroed(layout) })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(layout.size(), size);
        granted(unsafe { MiMalloc.realloc(block, layout, size) })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(layout.size(), 0);
        unsafe { MiMalloc.dealloc(block, layout) }
    }
}

// C's `free` is not told a size, so these count the sizes that mimalloc reports for its blocks.

unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
    let mut usable = 0;
    let block = granted(unsafe { sys::mi_umalloc(size, &mut usable) });
    count(0, usable);
    block
}

unsafe extern "C" fn calloc(items: usize, size: usize) -> *mut c_void {
    let mut usable = 0;
    let block = granted(unsafe { sys::mi_ucalloc(items, size, &mut usable) });
    count(0, usable);
    block
}

unsafe extern "C" fn realloc(block: *mut c_void, size: usize) -> *mut c_void {
    let (mut old, mut new) = (0, 0);
    let block = granted(unsafe { sys::mi_urealloc(block, size, &mut old, &mut new) });
    count(old, new);
    block
}

unsafe extern "C" fn free(block: *mut c_void) {
    let mut usable = 0;
    unsafe { sys::mi_ufree(block, &mut usable) };
    count(usable, 0);
}
