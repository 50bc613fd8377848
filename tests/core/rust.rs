//! Rust's reader and resolver.

use pi_project_map::model::Flaw;

use crate::{
    skeleton::{check, check_extremes, imports},
    support::{dependencies, facts, outline},
};

#[test]
fn reads_items_without_their_values() {
    let source = r##"#![deny(missing_docs)]
//! Stores things.

impl<'a, T> Store<'a, T> where (): Sized {
    /// Opens it.
    #[inline]
    pub(crate) async fn open(path: &'a str) -> Result<Self, Error> {
        match read::<u8>(r#"}"#, '}') {
            Err(Error::Busy(_)) => panic!("busy"),
            Some(Kind::File(_)) => log::info!("{}", describe(path)),
            _ => return Err(io::Error::new(1)),
        }
    }
}

/// Holds things.
#[derive(Debug)]
pub struct Store<'a, T, const N: usize = 7> { pub items: &'a [T], size: usize }
pub enum Mode { Fast = 1, Slow(u8) }
pub const KEY: &str = derive("hunter2");
pub type Shared = inner::Store;
pub trait Read: Send { fn read(&self) -> u8; }
impl Read for Mode { type Item = u8; fn read(&self) -> u8 { 0 } }
impl Read for Vec<u8> { fn read(&self) -> u8 { 0 } }
impl crate::Client { pub fn dial(self) {} }
#[macro_export]
macro_rules! retry { ($e:expr) => { again($e) } }
pub mod inner { pub fn f() {} }
mod elsewhere;
#[cfg(test)]
pub mod tests { fn t() { check() } }
"##;
    check(
        "a.rs",
        source,
        "
+struct:Store<'a, T, const N: usize> // Holds things.
  +field:items: &'a [T]
  -field:size: usize
  +method:open(path: &'a str) → Result<Self, Error> call:read call:log.info call:describe call:io.Error.new raise:io.Error raise:panic // Opens it.
+enum:Mode
  +field:Fast
  +field:Slow(u8)
  +method:read(&self) → u8
+const:KEY: &str call:derive
+type:Shared: inner::Store
+trait:Read: Send
  +method:read(&self) → u8
-method:Vec.read(&self) → u8
+method:Client.dial(self)
+macro:retry call:again
+module:inner
  +function:f()
-module:tests
  -function:t() call:check
",
    );
    assert_eq!((&*facts("a.rs", source).doc, facts("a.rs", source).flaw), ("Stores things.", None));
}

#[test]
fn reads_items_inside_macros() {
    let source = "
cfg_rt! {
    /// Starts a task.
    pub fn spawn() { start() }
    cfg_if::cfg_if! { if #[cfg(unix)] { pub struct Fd; } else { pub struct Handle; } }
}
thread_local!(static DEPTH: u8 = 0);
bitflags! { pub struct Flags: u32 { const A = 1; } }
odd! { impl ? for => what }
pub fn after() {}
";
    let expected = "+function:spawn() call:start // Starts a task.\n+struct:Fd\n+struct:Handle\n-var:DEPTH: u8\n+struct:Flags\n+function:after()\n";
    check("a.rs", source, expected);
    assert_eq!(facts("a.rs", source).flaw, None);
}

#[test]
fn reads_imports() {
    let source = r#"
pub mod net;
#[path = "sys/unix.rs"] mod sys;
extern crate log as logging;
use crate::sync::{self, mpsc::{Sender as Tx, *}, Lock};
pub(crate) use super::Error;
fn f(sync: u8) { sync::mpsc::channel(sync.count()); crate::util::Id::next(); std::mem::drop(1) }
mod tests { use super::*; use super::net::Socket; mod deep; }
"#;
    let expected = [
        "+self::net as net",
        "sys/unix.rs as sys",
        "log as logging",
        "crate sync ->sync.mpsc.channel",
        "crate::sync::mpsc Sender=Tx",
        "crate::sync::mpsc *",
        "crate::sync Lock",
        "+super Error",
        "self::net Socket",
        "self::tests::deep as deep",
        "crate::util as crate.util ->crate.util.Id.next",
    ];
    assert_eq!(imports("a.rs", source), expected);
}

#[test]
fn a_syntax_error_costs_only_its_own_item() {
    for broken in ["fn bad( {\n", "fn bad() {\n    if x {\n}\n", "struct Bad {\n    a: u8,\n", "const = +\n"]
    {
        let source = format!("pub fn a() {{}}\n{broken}\npub fn b() {{ run() }}\n");
        let text = outline("a.rs", &source);
        assert!(text.starts_with("+function:a()\n") && text.ends_with("+function:b() call:run\n"), "{text}");
        assert_eq!(facts("a.rs", &source).flaw, Some(Flaw::SyntaxError));
    }
}

#[test]
fn survives_extreme_expressions() {
    check_extremes("a.rs", |value| format!("const X: u8 = {value};\nfn after() {{ {value} }}\n"));
    let nested = ["mod a {\n".repeat(20_000), "}\n".repeat(20_000), "fn after() {}".into()].concat();
    assert_eq!(facts("a.rs", &nested).definitions[1].name, "after");
}

#[test]
fn resolves_the_module_tree() {
    let project = [
        (
            "src/lib.rs",
            "mod net; #[path = \"os/unix.rs\"] mod sys; mod util; pub use util::Id; pub use net::tcp;",
        ),
        ("src/net.rs", "pub mod tcp; pub struct Addr;"),
        ("src/net/tcp.rs", "use super::Addr; use crate::Id; fn f() { crate::sys::open() }"),
        ("src/os/unix.rs", "use crate::tcp::Stream; pub fn open() {}"),
        ("src/util/mod.rs", "pub struct Id;"),
    ];
    assert_eq!(
        dependencies(&project, "src/net/tcp.rs"),
        ["src/lib.rs", "src/net.rs", "src/os/unix.rs", "src/util/mod.rs"]
    );
    assert_eq!(dependencies(&project, "src/os/unix.rs"), ["src/net/tcp.rs"]);
}

#[test]
fn resolves_crates_in_a_workspace() {
    let project = [
        (
            "app/Cargo.toml",
            "[package]\nname = 'my-app'\n[dependencies]\nbase = { path = '../core', package = 'my-core' }",
        ),
        ("app/src/lib.rs", "pub mod run;"),
        ("app/src/run.rs", "use base::Error; use serde::Serialize;"),
        ("app/tests/inline.rs", "mod support { pub mod fake; } use support::fake::Clock;"),
        ("app/tests/support/fake.rs", "pub struct Clock;"),
        ("app/tests/common/mod.rs", "pub fn setup() {}"),
        ("app/tests/run.rs", "mod common; use my_app::run; use engine::Error;"),
        ("core/Cargo.toml", "[package]\nname = 'my-core'\n[lib]\nname = 'engine'\npath = 'root.rs'"),
        ("core/root.rs", "pub struct Error;"),
    ];
    assert_eq!(dependencies(&project, "app/tests/inline.rs"), ["app/tests/support/fake.rs"]);
    assert_eq!(dependencies(&project, "app/src/run.rs"), ["core/root.rs"]);
    assert_eq!(
        dependencies(&project, "app/tests/run.rs"),
        ["app/src/run.rs", "app/tests/common/mod.rs", "core/root.rs"]
    );
}

#[test]
fn cycles_of_modules_and_reexports_end() {
    let project = [
        ("a.rs", "#[path = \"b.rs\"] mod b; pub use b::*; use crate::missing::X;"),
        ("b.rs", "#[path = \"a.rs\"] mod a; pub use a::*;"),
    ];
    assert_eq!(dependencies(&project, "a.rs"), ["b.rs"]);
}
