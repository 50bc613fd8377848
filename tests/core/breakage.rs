//! What a change has left broken.

use pi_project_map::impact::{Inquiry, broken_lines};

use crate::support;

/// Compares what is said of a project of `sources`, some of whose files were as `earlier` has them.
#[track_caller]
fn check(earlier: &[(&str, &str)], sources: &[(&str, &str)], expected: &[&str]) {
    let inquiry = Inquiry { diff: Some("HEAD".into()), ..Inquiry::about(Vec::new()) };
    assert_eq!(broken_lines(&support::impact(sources, &inquiry, earlier).unwrap().broken, 50), expected);
}

/// The same for what may be broken, where nothing surely is.
#[track_caller]
fn check_unsure(earlier: &[(&str, &str)], sources: &[(&str, &str)], expected: &[&str]) {
    let inquiry = Inquiry { diff: Some("HEAD".into()), ..Inquiry::about(Vec::new()) };
    let result = support::impact(sources, &inquiry, earlier).unwrap();
    assert_eq!(result.broken, []);
    assert_eq!(broken_lines(&result.maybe_broken, 50), expected);
    assert_eq!(result.text().contains("No use is left"), expected.is_empty());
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
fn an_override_inside_a_member_does_not_make_it_one() {
    let rules = |class: &str, method: &str| {
        format!(
            "class Rules {{
  static class {class} implements Runnable {{
    @Override public void run() {{}}
  }}
  static Runnable {method}() {{
    return new Runnable() {{
      @Override public void run() {{}}
    }};
  }}
}}
"
        )
    };
    let user = "class User {\n  Object a = new Rules.Parent();\n  Object b = Rules.idle();\n}\n";
    check(
        &[("Rules.java", &rules("Parent", "idle"))],
        &[("Rules.java", &rules("Ancestor", "rest")), ("User.java", user)],
        &[
            "renamed `Rules.Parent` to `Ancestor`; still used at User.java:2",
            "renamed `Rules.idle` to `rest`; still used at User.java:3",
        ],
    );
}

#[test]
fn a_method_is_missed_though_a_field_has_its_name() {
    let page =
        |name: &str| format!("class Page {{\n  private int width;\n  int {name}() {{ return width; }}\n}}\n");
    check(
        &[("Page.java", &page("width"))],
        &[
            ("Page.java", &page("span")),
            ("User.java", "class User {\n  int of(Page page) { return page.width(); }\n}\n"),
        ],
        &["renamed `Page.width` to `span`; still used at User.java:2"],
    );
    let page = |name: &str| {
        format!(
            "pub struct Page {{\n    width: u8,\n}}\nimpl Page {{\n    pub fn {name}(&self) -> u8 {{ self.width }}\n}}\nfn of(page: Page) -> u8 {{ page.width() }}\n"
        )
    };
    check(
        &[("lib.rs", &page("width"))],
        &[("lib.rs", &page("span"))],
        &["renamed `Page.width` to `span`; still used at lib.rs:7"],
    );
}

#[test]
fn a_librarys_interface_cannot_stand_in_for_a_lost_field() {
    let base = |name: &str| format!("export class Base {{\n  {name} = false\n}}\n");
    let panel = "import { OnInit } from '@angular/core'\nimport { Base } from './base'
export class Panel extends Base implements OnInit {\n  ngOnInit() { this.reveal = true }\n}\n";
    check(
        &[("base.ts", &base("reveal"))],
        &[("base.ts", &base("show")), ("panel.ts", panel)],
        &["renamed `Base.reveal` to `show`; still used at panel.ts:4"],
    );
}

#[test]
fn an_export_does_not_stand_in_for_what_it_names() {
    for (file, export, import) in [
        ("ids.js", "module.exports = { nextId }", "const { nextId } = require('./ids')"),
        ("ids.js", "exports.nextId = nextId", "const { nextId } = require('./ids')"),
        ("ids.ts", "export { nextId }", "import { nextId } from './ids'"),
    ] {
        let ids = |name: &str| format!("function {name}() {{ return 1 }}\n{export}\n");
        check(
            &[(file, &ids("nextId"))],
            &[(file, &ids("freshId")), ("user.js", &format!("{import}\nnextId()\n"))],
            &[&format!("renamed `nextId` to `freshId`; still used at {file}:2, user.js:1,2")],
        );
    }
}

#[test]
fn the_uses_of_a_renamed_override_may_be_broken() {
    let rows = |name: &str| {
        format!(
            "class Rows implements java.util.Iterator<String> {{\n  @Override public void {name}() {{}}\n}}\n"
        )
    };
    let user = ("User.java", "class User {\n  void of(Rows rows) { rows.remove(); }\n}\n");
    check_unsure(
        &[("Rows.java", &rows("remove"))],
        &[("Rows.java", &rows("drop")), user],
        &["renamed `Rows.remove` to `drop`; still used at User.java:2"],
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

#[test]
fn a_syntax_error_elsewhere_hides_no_loss() {
    let tax = |head: &str| format!("{head}def total():\n    return rate()\n\ndef half(:\n    pass\n");
    let before = tax("def rate():\n    return 2\n\n");
    check(
        &[("tax.py", &before)],
        &[("tax.py", &tax("def share():\n    return 2\n\n"))],
        &["renamed `rate` to `share`; still used at tax.py:5"],
    );
    check_unsure(
        &[("tax.py", &before)],
        &[("tax.py", &tax(""))],
        &["removed `rate`; still used at tax.py:2"],
    );
}

#[test]
fn a_lost_member_is_of_its_own_type_among_namesakes() {
    let lists = |name: &str| {
        format!(
            "class Lists {{
  class Linked {{
    class Node {{}}
  }}
  class Skip {{
    class Node {{
      int {name};
      int next() {{ return this.level; }}
    }}
  }}
}}
"
        )
    };
    check(
        &[("Lists.java", &lists("level"))],
        &[("Lists.java", &lists("height"))],
        &["renamed `Lists.Skip.Node.level` to `height`; still used at Lists.java:8"],
    );
}

#[test]
fn a_renamed_extension_is_missed_on_a_field_of_self() {
    let queue = |name: &str| format!("extension DispatchQueue {{\n  func {name}(_ delay: Int) {{}}\n}}\n");
    let job = "class Job {\n  let queue: DispatchQueue\n  func retry() { self.queue.after(2) }\n}\n";
    check(
        &[("Queue.swift", &queue("after"))],
        &[("Queue.swift", &queue("later")), ("Job.swift", job)],
        &["renamed `DispatchQueue.after` to `later`; still used at Job.swift:3"],
    );
}

#[test]
fn a_renamed_field_is_missed_though_its_class_assigns_it() {
    let class =
        |name: &str| format!("export class Job {{\n  {name} = 0\n  end() {{ this.status = 2 }}\n}}\n");
    let user = ("list.ts", "import { Job } from './job'\nexport const of = (job: Job) => job.status\n");
    check(
        &[("job.ts", &class("status"))],
        &[("job.ts", &class("stat")), user],
        &["renamed `Job.status` to `stat`; still used at job.ts:3, list.ts:2"],
    );
}

#[test]
fn a_renamed_class_is_missed_in_any_namespace_of_the_project() {
    let class = |name: &str| format!("<?php\nnamespace App\\Entity;\nclass {name} {{}}\n");
    let user = "<?php\nnamespace App\\Form\\Type;\nuse App\\Entity\\Tag;\nnew Tag();\n";
    check(
        &[("src/Entity/Tag.php", &class("Tag"))],
        &[("src/Entity/Tag.php", &class("Label")), ("src/Form/Type/Tags.php", user)],
        &["renamed `Tag` to `Label`; still used at src/Form/Type/Tags.php:3,4"],
    );
}

#[test]
fn an_unsure_use_of_an_old_name_may_be_broken() {
    let models = |name: &str| {
        format!(
            "class Plan:\n    def {name}(self):\n        return 1\nclass Meal:\n    def totals(self):\n        return 2\n"
        )
    };
    let view = "from models import Meal\ndef show(plan):\n    Meal().totals()\n    return plan.totals()\n";
    check_unsure(
        &[("models.py", &models("totals"))],
        &[("models.py", &models("sums")), ("views.py", view)],
        &["renamed `Plan.totals` to `sums`; still used at views.py:4"],
    );
}

#[test]
fn a_call_that_a_rename_sends_elsewhere_may_be_broken() {
    let source = |name: &str| {
        format!(
            "package todo\n\ntype Stored interface{{ Update() }}\n\ntype Task struct {{\n\tStored\n}}\n\n\
             func (t *Task) {name}() {{}}\n\nfunc Run(t *Task) {{ t.Update() }}\n"
        )
    };
    check_unsure(
        &[("task.go", &source("Update"))],
        &[("task.go", &source("Save"))],
        &["renamed `Task.Update` to `Save`; still used at task.go:11"],
    );
}

#[test]
fn a_lost_member_that_no_outline_has_may_be_broken() {
    let store = |name: &str| {
        format!(
            "export const useTags = define(() => {{\n  function {name}() {{}}\n  return {{ {name} }}\n}})\n"
        )
    };
    let user = ("page.ts", "import { useTags } from './store'\nuseTags().createTag()\n");
    let (before, after) = (store("createTag"), store("addTag"));
    check_unsure(
        &[("store.ts", &before)],
        &[("store.ts", &after), user],
        &["removed `createTag`; still used at page.ts:2"],
    );
    check_unsure(&[("store.ts", &after)], &[("store.ts", &before), user], &[]);

    let till = |name: &str| {
        format!(
            "class Till:\n    def open(self):\n        self.{name} = 0\n    def count(self):\n        return self.cash\n"
        )
    };
    check_unsure(
        &[("till.py", &till("cash"))],
        &[("till.py", &till("float"))],
        &["removed `cash`; still used at till.py:5"],
    );
}

#[test]
fn what_only_shares_a_removed_name_is_not_broken() {
    let script = ("run.sh", "source ./env.sh\necho \"$TOOL_HOME\"\n");
    check(&[("env.sh", "TOOL_HOME=/opt\n")], &[("env.sh", "true\n"), script], &[]);

    let words = "static class Words {\n    public static bool IsNullOrEmpty(this string word) => true;\n}\n";
    let user = ("Use.cs", "class Use {\n    bool Has(string word) => string.IsNullOrEmpty(word);\n}\n");
    let emptied = ("Words.cs", "static class Words {}\n");
    check(&[("Words.cs", words)], &[user, emptied], &[]);
    let user = ("Use.cs", "class Use {\n    bool Has(string word) => word.IsNullOrEmpty();\n}\n");
    let left = "removed `Words.IsNullOrEmpty`; still used at Use.cs:2";
    check(&[("Words.cs", words)], &[user, emptied], &[left]);

    let pool = "fn open() {\n    sqlx::Pool::new().max_connections(1);\n}\n";
    check(
        &[("src/lib.rs", "pub struct Database {\n    pub max_connections: u8,\n}\n")],
        &[("src/lib.rs", "pub struct Database {}\n"), ("src/pool.rs", pool)],
        &[],
    );
    let tests = "#[cfg(test)]\nuse std::fmt;\n#[test]\nfn adds() {}\n";
    check(
        &[("src/lib.rs", &format!("{tests}mod test {{\n    fn other() {{}}\n}}\n"))],
        &[("src/lib.rs", tests)],
        &[],
    );
}
