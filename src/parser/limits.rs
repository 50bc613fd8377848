//! What parsing may cost.

use std::time::Duration;

/// The parser's stack. It is only address space until deep nesting touches it: oxc takes about 2 KB a level.
pub const STACK_BYTES: usize = 64 << 20;

/// What one file may have allocated at a time. Only a new child is given this much, and only one at a time.
pub const MEMORY_BYTES: usize = 512 << 20;
/// The same in a child that serves many files. Its caches sway the count by a few megabytes, so a file that passes
/// this limit is tried again in a new child. Thus the verdict on a file never depends on the files before it.
pub const SHARED_MEMORY_BYTES: usize = 48 << 20;

/// With the limits on each child, this bounds the memory of all children together, however many cores there are.
pub const MAX_CHILDREN: usize = 8;
/// Huge pages make a child a tenth faster and three times as large, so only the first few get them.
pub const MAX_CHILDREN_WITH_HUGE_PAGES: usize = 2;
/// The most source that is being parsed at once.
pub const MAX_BYTES_IN_FLIGHT: usize = 8 << 20;

/// How long a child that nobody needs is kept.
pub const SPARE_IDLE_TIME: Duration = Duration::from_secs(1);
/// The last one stays longer, so that a run of edits finds its queries compiled.
pub const LAST_IDLE_TIME: Duration = Duration::from_secs(60);

/// A child at work that sends no heartbeat for this long is frozen, or is not our program.
pub const MAX_SILENCE: Duration = Duration::from_secs(20);
/// How many children may be lost over one file, through no fault of the file, before the operation fails.
pub const MAX_LOST_CHILDREN: usize = 20;

/// The processor time for a file of so many bytes. Unlike time on the clock, it ignores a busy or sleeping machine.
pub fn processor_time(bytes: usize) -> Duration {
    const BASE: Duration = Duration::from_secs(4);
    const PER_BYTE: Duration = Duration::from_micros(4);
    BASE + PER_BYTE * u32::try_from(bytes).unwrap_or(u32::MAX)
}
