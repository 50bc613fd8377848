//! What we know of frameworks and build tools, as tables: their dependency names, their signs in source, and their commands.

/// Declares the position of a row in a table, which is how facts refer to it.
macro_rules! row_id {
    ($(#[$doc:meta])* $id:ident: $row:ident in $table:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
        pub struct $id(u16);

        impl $id {
            /// Every row, in order.
            pub fn all() -> impl Iterator<Item = Self> + Clone {
                (0..$table.len() as u16).map(Self)
            }

            /// Its row.
            pub fn row(self) -> &'static $row {
                &$table[usize::from(self.0)]
            }
        }
    };
}

mod frameworks;
mod platform;
mod signs;
mod tools;

pub use frameworks::{Framework, FrameworkId, Layer};
pub use platform::Platform;
pub use signs::{Duty, Mark, Sign, SignId};
pub use tools::{Goal, Runner, Tool, ToolId};
