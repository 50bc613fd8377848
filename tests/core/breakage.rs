//! What a change has left broken.

use pi_project_map::impact::{Inquiry, broken_lines};

use crate::support;

/// Compares what is said of a project of `sources`, some of whose files were as `earlier` has them.
#[track_caller]
fn check(earlier: &[(&str, &str)], sources: &[(&str, &str)], expected: &[&str]) {
    let inquiry = Inquiry { diff: Some("HEAD".into()), ..Inquiry::about(Vec::new()) };
    assert_eq!(broken_lines(&support::impact(sources, &inquiry, earlier).unwrap().broken, 50), expected);
}

const LIMITS: (&str, &str) =
    ("limits.ts", "export const MAX_ROWS = 9\nexport function clamp(n: number) {}\n");
const TABLE: (&str, &str) = ("table.ts", "import { MAX_ROWS, clamp } from './limits'\n\nclamp(MAX_ROWS)\n");

#[test]
fn a_member_below_an_override_is_not_taken_for_one() {
    let before = "export class Shape {}
export class Box extends Shape {
  override area() { return 1 }
  sideLength() { return 2 }
}
";
    let after = before.replace("  sideLength() { return 2 }\n", "");
    check(
        &[("box.ts", before)],
        &[("box.ts", &after), ("user.ts", "import { Box } from './box'\nnew Box().sideLength()\n")],
        &["removed `Box.sideLength`; still used at user.ts:2"],
    );
}

#[test]
fn a_removed_or_renamed_name_leaves_its_uses() {
    let namesake = ("grid.ts", "const MAX_ROWS = 1\nlog(MAX_ROWS)\n");
    let renamed = LIMITS.1.replace("MAX_ROWS", "ROWS");
    check(
        &[LIMITS],
        &[("limits.ts", &renamed), TABLE, namesake],
        &["renamed `MAX_ROWS` to `ROWS`; still used at table.ts:1,3"],
    );
    check(
        &[LIMITS],
        &[("limits.ts", "export const MAX_ROWS = 9\n"), TABLE],
        &["removed `clamp`; still used at table.ts:1,3"],
    );
    check(
        &[LIMITS],
        &[TABLE],
        &["removed `MAX_ROWS`; still used at table.ts:1,3", "removed `clamp`; still used at table.ts:1,3"],
    );
    check(
        &[("setup.ts", "start()\n")],
        &[("main.ts", "import './setup'\n")],
        &["removed `setup.ts`; still used at main.ts:1"],
    );
}

#[test]
fn a_name_that_has_moved_is_broken_only_where_it_is_not_passed_on() {
    let home = ("rows.ts", "export const MAX_ROWS = 9\n");
    let with = |line: &str| {
        format!(
            "{line} {{ MAX_ROWS }} from './rows'\nexport function clamp(n: number) {{ return MAX_ROWS }}\n"
        )
    };
    check(
        &[LIMITS],
        &[("limits.ts", &with("import")), home, TABLE],
        &["removed `MAX_ROWS`; still used at table.ts:1,3"],
    );
    check(&[LIMITS], &[("limits.ts", &with("export")), home, TABLE], &[]);
    let user = ("b.go", "package a\nfunc run() { start() }\n");
    check(
        &[("a.go", "package a\nfunc start() {}\n")],
        &[("c.go", "package a\nfunc start() {}\n"), user],
        &[],
    );
    check(
        &[("a.go", "package a\nfunc start() {}\n")],
        &[("a.go", "package a\n"), user],
        &["removed `start`; still used at b.go:2"],
    );
}

#[test]
fn a_removed_member_is_broken_unless_a_base_has_it() {
    let user = ("use.py", "from shop import Till\nTill().save()\n");
    let earlier = |base: &str| format!("{base}\nclass Till(Base):\n    def save(self): pass\n");
    for (base, expected) in [
        ("class Base: pass", &["removed `Till.save`; still used at use.py:2"][..]),
        ("class Base:\n    def save(self): pass", &[]),
        ("from orm import Base", &[]),
    ] {
        check(
            &[("shop.py", &earlier(base))],
            &[("shop.py", &format!("{base}\nclass Till(Base): pass\n")), user],
            expected,
        );
    }
}

#[test]
fn a_call_that_no_longer_fits_is_broken() {
    let user = ("use.py", "from mail import send\nsend(1)\nsend(1, urgent=True)\nsend(*all)\n");
    let with = |parameters: &str| format!("def send({parameters}): pass\n");
    let changed = "changed the parameters of `send`; they no longer fit at use.py:";
    for (parameters, lines) in [
        ("to, urgent", "2"),
        ("to, hurry=False", "3"),
        ("to, copy, *, urgent=False", "2"),
        ("to, urgent=False, copy=None", ""),
        ("to, **rest", ""),
    ] {
        let expected = Vec::from_iter((!lines.is_empty()).then(|| format!("{changed}{lines}")));
        check(
            &[("mail.py", &with("to, urgent=False"))],
            &[("mail.py", &with(parameters)), user],
            &expected.iter().map(String::as_str).collect::<Vec<_>>(),
        );
    }
}

#[test]
fn a_half_typed_file_has_lost_nothing() {
    check(
        &[LIMITS],
        &[
            ("limits.ts", "const text = `\nexport const MAX_ROWS = 9\nexport function clamp(n: number) {}\n"),
            TABLE,
        ],
        &[],
    );
}
