//! Every use of a symbol, and no namesake.
//!
//! A fixture marks each line that the answer must have: `USE` if it is certain, `MAYBE` if it is by name only, and
//! `TEXT` for a mention. No other line may be in the answer, but for imports and overrides.

use pi_project_map::{impact::Inquiry, model::Role};
use proptest::prelude::*;

use crate::support;

#[track_caller]
fn check<'a>(target: &str, sources: &[(&'a str, &'a str)]) {
    let result = support::impact(sources, &Inquiry::about(vec![target.into()]), &[]).unwrap();
    let uses = result.references.iter().filter(|it| !matches!(it.role, Role::Import | Role::Override));
    let uses = uses.map(|it| (it.path.as_str(), it.line, if it.by_name_only { "MAYBE" } else { "USE" }));
    let mut found: Vec<_> =
        uses.chain(result.mentions.iter().map(|it| (it.path.as_str(), it.line, "TEXT"))).collect();
    let marks = |&(path, text): &(&'a str, &'a str)| {
        let marked = |(line, number): (&str, u32)| {
            Some((path, number, ["USE", "MAYBE", "TEXT"].into_iter().find(|mark| line.contains(mark))?))
        };
        text.lines().zip(1..).filter_map(marked).collect::<Vec<_>>()
    };
    let mut expected: Vec<_> = sources.iter().flat_map(marks).collect();
    found.sort_unstable();
    found.dedup();
    expected.sort_unstable();
    assert_eq!(found, expected, "{target}");
}

#[test]
fn a_script_s_locals_hide_a_function() {
    let source = "export function ring(n: number) {}
ring(1) // USE
const all = [1].map(ring) // USE
const table = { ring } // USE
const other = { ring: 1 }
function a(ring: () => void) { ring() }
function b({ ring }: Bells) { ring() }
const c = (x: number) => { const [, ring] = pair(); return ring }
new Promise(ring => ring(1))
try {} catch (ring) { log(ring) }
for (const ring of list) { log(ring) }
function d() { { let ring = 1 } return ring } // USE
const e = `${ring(2)}` // USE
const f = 'ring' // TEXT
const g = /ring/.test(text) // TEXT
";
    check("ring", &[("bell.ts", source)]);
}

#[test]
fn a_package_is_foreign_though_its_name_starts_like_a_rust_path() {
    let user = "import { makeRequest } from 'superagent'\nmakeRequest()\n";
    check("makeRequest", &[("http.ts", "export function makeRequest() {}\n"), ("user.ts", user)]);
}

#[test]
fn a_script_s_field_is_found_by_the_type_of_its_receiver() {
    let types = "export interface Ship { name: string; crew: Sailor[] }
export interface Sailor { name: string }
export class Fleet { ships = new Map<string, Ship>(); async find(id: string): Promise<Ship | undefined> {} }
export function launch(ship: Ship) {}
export function Badge(props: Ship) { return null }
";
    let user = "import { Ship, Fleet, launch, Badge } from './types'
async function report(fleet: Fleet, ships: Ship[], unknown) {
  ships[0].name // USE
  ships[0].crew[0].name
  ships.filter(ship => ship.name) // USE
  for (const ship of fleet.ships.values()) ship.name // USE
  const found = await fleet.find('a')
  found?.name // USE
  const { name } = ships[1] // USE
  launch({ name: 'x', crew: [] }) // USE
  launch({ ...found, crew: [{ name: 'y' }] })
  unknown.name // MAYBE
  return <Badge name={'it\\'s'} crew={[]}>don't</Badge> // USE
}
type Title = Ship['name'] // USE
const make = (): Ship => ({ name: '', crew: [] }) // USE
";
    check("Ship.name", &[("types.ts", types), ("user.tsx", user)]);
}

#[test]
fn wrappers_and_renames_are_followed() {
    check(
        "Card",
        &[
            ("Card.tsx", "function Card() { return null }\nexport default observer(Card) // USE\n"),
            ("index.ts", "export { default as Tile } from './Card'\n"),
            ("a.tsx", "import Box from './Card'\nexport const A = () => <Box /> // USE\n"),
            ("b.tsx", "import { Tile } from '.'\nexport const B = () => <Tile /> // USE\n"),
        ],
    );
}

#[test]
fn python_follows_annotations_constructors_and_fixtures() {
    let shop = "class Till:
    def __init__(self):
        self.drawer = Drawer()
    def open(self): pass
    def close(self):
        self.open()  # USE
        self.drawer.open()
class Drawer:
    def open(self): pass
def tills() -> 'list[Till]': pass
";
    let user = "import io
from shop import Till, tills
def run(first: Till | None, thing):
    first.open()  # USE
    till = Till()
    till.open()  # USE
    [it.open for it in tills()]  # USE
    io.open('a')
    open('b')
    thing.open()  # MAYBE
    f'{till.open()}'  # USE
";
    let fixtures = "import pytest\nfrom shop import Till\n@pytest.fixture\ndef till():\n    yield Till()\n";
    let test = "def test_it(till):\n    till.open()  # USE\n";
    check(
        "Till.open",
        &[("shop.py", shop), ("user.py", user), ("tests/conftest.py", fixtures), ("tests/test_it.py", test)],
    );
    let source = "class Till:\n    def __init__(self):\n        self.cash = 0\n    def add(self):\n        self.cash += 1  # USE\n";
    check("Till.cash", &[("shop.py", source)]);
}

#[test]
fn an_import_in_a_function_hides_the_file_s_own_name() {
    let lazy = |own: &str, other: &str| {
        format!(
            "from .disk import ready

def load():
    if ready:
        from .disk import load
    return load() # {other}

def parse():
    from json import load
    return load()

load() # {own}
"
        )
    };
    let disk = ("shop/disk.py", "ready = True\n\ndef load():\n    pass\n");
    check("shop/disk.py:load", &[disk, ("shop/lazy.py", &lazy("", "USE"))]);
    check("shop/lazy.py:load", &[disk, ("shop/lazy.py", &lazy("USE", ""))]);

    let main = "mod disk;
mod net;
fn local() {
    use crate::disk::load;
    load();
}
fn remote() {
    use crate::net::load;
    load(); // USE
}
";
    let load = "pub fn load() {}\n";
    check("src/net.rs:load", &[("src/disk.rs", load), ("src/main.rs", main), ("src/net.rs", load)]);
}

#[test]
fn this_is_no_use_of_an_indexer() {
    let bag = "class Bag {\n  int this[int at] => at;\n  Bag Same() { return this; }\n}\n";
    check("Bag.cs:2", &[("Bag.cs", bag)]);
}

#[test]
fn go_follows_results_ranges_literals_and_embedding() {
    let farm = "package farm
type Cow struct { Age int }
type Dog struct { Age int }
type Calf struct { *Cow }
func Find(id int) (*Cow, error) { return &Cow{Age: 1}, nil } // USE
func (d Dog) Old() bool { return d.Age > 9 }
";
    let user = "package main
import \"ranch/farm\"
func run(herd map[string][]farm.Cow, calf farm.Calf) {
\tif cow, err := farm.Find(1); err == nil {
\t\tprint(cow.Age) // USE
\t}
\tfor _, cow := range herd[\"a\"] {
\t\tprint(cow.Age) // USE
\t}
\tprint(calf.Age) // USE
\t_ = []farm.Cow{{Age: 2}} // USE
\t_ = []farm.Dog{{Age: 2}}
}
";
    check("Cow.Age", &[("go.mod", "module ranch\n"), ("farm/farm.go", farm), ("main.go", user)]);
}

#[test]
fn rust_follows_patterns_closures_and_wrappers() {
    let source = "pub struct Job { pub size: u8 }
pub struct Disk { pub size: u8 }
pub enum Event { Start(Job), Mount { disk: Disk } }
impl Job {
    pub fn size(&self) -> u8 { self.size } // USE
    fn load() -> Result<Self, Error> { Ok(Self { size: 1 }) } // USE
}
fn run(jobs: &[Job], event: Option<Box<Event>>) -> Result<(), Error> {
    jobs.iter().map(|job| job.size); // USE
    jobs[0].size();
    let Job { size, .. } = Job::load()?; // USE
    match *event.unwrap() {
        Event::Start(it) => it.size, // USE
        Event::Mount { disk: it } => it.size,
    }
}
";
    check(
        "src/lib.rs:1",
        &[("src/lib.rs", "const LIMIT: u8 = 1;\nfn f() { format!(\"{LIMIT}\"); } // USE\n")],
    );
    let sources = [("Cargo.toml", "[package]\nname = \"a\"\n"), ("src/lib.rs", source)];
    let result = support::impact(&sources, &Inquiry::about(vec!["Job.size".into()]), &[]).unwrap();
    let of_field = result
        .references
        .iter()
        .filter(|it| it.definition.is_some_and(|at| result.definitions[at].line == 1));
    let marked = source.lines().zip(1..).filter(|(line, _)| line.contains("USE")).map(|(_, number)| number);
    assert_eq!(of_field.map(|it| it.line).collect::<Vec<_>>(), marked.collect::<Vec<u32>>());
}

#[test]
fn java_tells_fields_from_locals_and_from_methods() {
    let source = "package a;
class Tank {
  int level;
  Tank(int level) {
    this.level = level; // USE
  }
  int level() {
    return level; // USE
  }
  void fill(List<Tank> tanks, Object other, Gauge gauge) {
    level();
    for (Tank tank : tanks) tank.level++; // USE
    tanks.forEach(tank -> log(tank.level)); // USE
    log(((Tank) other).level); // USE
    log(gauge.level);
    int level = 1;
    log(level);
  }
}
class Gauge { int level; }
";
    check("Tank.java:3", &[("a/Tank.java", source)]);
    let user = "package a;\nclass B { void f(Mode mode) { switch (mode) {\n case ON: break; // USE\n } } }\n";
    check("Mode.ON", &[("a/Mode.java", "package a;\nenum Mode { ON, OFF }\n"), ("a/B.java", user)]);
}

#[test]
fn each_language_tells_one_type_s_method_from_another_s() {
    #[rustfmt::skip]
    let cases = [
        ("a.cs", "class Cat { public void Feed() {} }\nclass Dog { public void Feed() {} }\nclass Farm {\n  Cat cat;\n  void Run(Dog dog) {\n    cat.Feed(); // USE\n    dog.Feed();\n    var other = new Cat();\n    other?.Feed(); // USE\n  }\n}\n", "Cat.Feed"),
        ("a.kt", "class Cat {\n  fun feed() {}\n}\nclass Dog {\n  fun feed() {}\n}\nfun run(cats: List<Cat>, dog: Dog) {\n  cats.forEach { it.feed() } // USE\n  cats.map { cat -> cat.feed() } // USE\n  dog.feed()\n  val other = Cat()\n  other.feed() // USE\n}\n", "Cat.feed"),
        ("a.swift", "class Cat {\n  func feed() {}\n}\nclass Dog {\n  func feed() {}\n}\nfunc run(with cat: Cat?, dog: Dog) {\n  cat?.feed() // USE\n  dog.feed()\n  let other = Cat()\n  other.feed() // USE\n}\n", "Cat.feed"),
        ("a.cpp", "struct Cat { void feed(); };\nstruct Dog { void feed(); };\nvoid run(const Cat *cat, Dog &dog) {\n  cat->feed(); // USE\n  dog.feed();\n  std::unique_ptr<Cat> other;\n  other->feed(); // USE\n}\n", "Cat.feed"),
        ("a.php", "<?php\nclass Cat { function feed() {} }\nclass Dog { function feed() {} }\nfunction run(Cat $cat, Dog $dog) {\n  $cat->feed(); // USE\n  $dog->feed();\n  $other = new Cat();\n  $other->feed(); // USE\n}\n", "Cat.feed"),
        ("a.rb", "class Cat\n  def feed\n  end\n  def care\n    feed # USE\n  end\nend\nclass Dog\n  def feed\n  end\n  def care(thing)\n    feed\n    cat = Cat.new\n    cat.feed # USE\n    thing.feed # MAYBE\n  end\nend\n", "Cat.feed"),
    ];
    cases.into_iter().for_each(|(path, source, target)| check(target, &[(path, source)]));
}

#[test]
fn markup_counts_as_use() {
    let store = ("cart.ts", "export function emptyCart() {}\n");
    let import = "<script>\nimport { emptyCart } from './cart'\n</script>\n";
    let vue = format!(
        "{import}<template>\n<a @click=\"emptyCart()\">USE</a>\n<p>{{{{ emptyCart }}}} USE</p>\n<p>emptyCart TEXT</p>\n</template>\n"
    );
    let svelte =
        format!("{import}{{#if ok}}it's{{/if}} <a on:click={{emptyCart}}>USE</a>\n<!-- emptyCart TEXT -->\n");
    let mdx = "import { emptyCart } from './cart'\n\nIt's emptyCart TEXT, or `{emptyCart}` TEXT\n\n```js\n{ emptyCart() } TEXT\n```\n\n<Bar onClick={emptyCart}>USE</Bar>\n";
    check("emptyCart", &[store, ("Bar.vue", &vue), ("Bar.svelte", &svelte), ("bar.mdx", mdx)]);
    check(
        "Pet.adopt",
        &[
            ("pet.component.ts", "export class Pet { adopt() {} }\n"),
            ("pet.component.html", "<a (click)=\"adopt()\">USE</a>\n"),
        ],
    );
    check(
        "Story.is_hidden?",
        &[
            ("story.rb", "class Story\n  def is_hidden?\n  end\nend\n"),
            ("show.html.erb", "<% if @story.is_hidden? %>USE<% end %>\n"),
        ],
    );
    check(
        "Basket.Clear",
        &[
            ("Basket.cs", "public class Basket { public void Clear() {} }\n"),
            ("Cart.razor", "@code {\n  Basket basket;\n  void Wipe() { basket.Clear(); } // USE\n}\n"),
        ],
    );
}

#[test]
fn what_is_left_in_text_is_a_mention() {
    check(
        "Settings.page_size",
        &[
            (
                "settings.py",
                "class Settings:\n    page_size = 1\ngetattr(Settings, 'page_size')  # TEXT\nlast_page_size = 2\n",
            ),
            ("app.yaml", "page_size: 3 # TEXT\n"),
            ("client.ts", "const size = reply.page_size // TEXT\n"),
            ("list.twig", "{{ settings.page_size }} TEXT\n"),
            ("README.md", "Set `page_size`. TEXT\n"),
        ],
    );
}

const PIECES: [&str; 44] = [
    "name", "Name", " ", "\n", "\n  ", ".", "::", "(", ")", "[", "]", "{", "}", "<", ">", ",", ";", ":", "=",
    "=>", "->", ":=", "|", "?", "!", "*", "\"", "'", "`", "${", "/", "//", "#", "é", "class ", "fn ", "def ",
    "func ", "let ", "for ", " in ", "self", "new ", "<%",
];

proptest! {
    #![proptest_config(support::seeded(15, 300))]

    #[test]
    fn any_text_is_searched_without_a_fault(pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..60), place in 0..12usize) {
        let (extension, definition) = [
            ("tsx", "class Name { name() {} }"), ("vue", "<script>class Name { name() {} }</script>"),
            ("svelte", "<script>class Name { name() {} }</script>"), ("py", "class Name:\n  def name(self): pass"),
            ("go", "package a\ntype Name struct { name int }"), ("rs", "struct Name { name: u8 }"),
            ("java", "class Name { int name; }"), ("cs", "class Name { int name; }"), ("kt", "class Name(val name: Int)"),
            ("cpp", "struct Name { int name; };"), ("rb", "class Name\n  def name\n  end\nend"),
            ("php", "<?php class Name { function name() {} }"),
        ][place];
        let (home, other, text) = (format!("a.{extension}"), format!("b.{extension}"), pieces.concat());
        let text = if extension == "php" { format!("<?php {text}") } else { text };
        for target in ["Name", "Name.name"] {
            let inquiry = Inquiry::about(vec![format!("{home}:{target}")]);
            let result = support::impact(&[(&home, definition), (&other, &text)], &inquiry, &[]).unwrap();
            let lines = text.split('\n').count() as u32;
            prop_assert!(result.references.iter().all(|it| it.path == home || it.line <= lines));
        }
    }
}

#[test]
fn a_notebook_s_cells_are_code() {
    let notebook = r#"{ "cells": [
 { "cell_type": "markdown", "source": ["We smooth it. TEXT"] },
 { "cell_type": "code", "source": [
  "from curves import smooth\n",
  "def plot(smooth):\n",
  "    smooth()\n",
  "smooth(\"a\")  # USE"
 ] } ] }"#;
    check("smooth", &[("curves.py", "def smooth(name): pass\n"), ("study.ipynb", notebook)]);
}

#[test]
fn a_type_is_used_wherever_a_parameter_or_a_pattern_only_names_it() {
    #[rustfmt::skip]
    let projects = [
        ("a.kt", "class Seat\nclass Row(val onPick: (Seat) -> Unit) // USE\n"),
        ("a.cs", "struct Seat {\n  static Seat None; // USE\n  public static explicit operator Seat (int n) => None; // USE\n}\nclass Row {\n  bool Has (Seat seat) => true; // USE\n}\n"),
        ("a.dart", "class Seat {}\nvoid main() {\n  final all = <Seat>[]; // USE\n}\n"),
        ("a.php", "<?php\ntrait Seat {}\nclass Row {\n  use Seat, Other; // USE\n}\n"),
    ];
    projects.into_iter().for_each(|project| check("Seat", &[project]));
}

#[test]
fn a_member_is_found_behind_a_macro_an_attribute_and_a_widget() {
    #[rustfmt::skip]
    let projects = [
        ("a.hpp", "class SHOP_API Row {\n  void fill() { size(); } // USE\n  int size() { return 1; }\n};\n"),
        ("a.swift", "struct Row {\n  @Stored(.size) var size = 1\n  func fill() {\n    print(size) // USE\n  }\n}\n"),
        ("a.dart", "class Row {\n  final int size = 1;\n}\nclass Rest {\n  final int size = 1;\n}\nclass Shown extends State<Row> {\n  int fill() {\n    return widget.size; // USE\n  }\n}\n"),
    ];
    for (path, source) in projects {
        let result =
            support::impact(&[(path, source)], &Inquiry::about(vec!["Row.size".into()]), &[]).unwrap();
        let certain = result.references.iter().filter(|it| !it.by_name_only).map(|it| it.line as usize);
        let marked = source.lines().position(|line| line.contains("USE")).unwrap() + 1;
        assert!(certain.into_iter().any(|line| line == marked), "{path}: {}", result.text());
    }
}

#[test]
fn a_go_package_s_name_and_a_library_s_functions_are_no_uses() {
    let source = "package timer

import \"context\"

type timer struct{}

func (t *timer) WithTimeout() {}

func start(t *timer) {
	t.WithTimeout() // USE
	context.WithTimeout(nil, 1)
}
";
    check("timer.WithTimeout", &[("timer/timer.go", source)]);
    check(
        "feed.go:feed",
        &[("feed/feed.go", "package feed\n\ntype feed struct{}\n\nvar all []feed // USE\n")],
    );
}

#[test]
fn rust_s_globs_are_followed_from_parents_and_inside_blocks() {
    let manifest = ("Cargo.toml", "[package]\nname = \"post\"\n");
    let root = ("src/lib.rs", "mod mail;\nmod route;\npub use route::Route;\n");
    let route = ("src/route.rs", "pub struct Route;\nimpl Route {\n    pub fn stops(&self) {}\n}\n");
    let child = "use super::*;\nfn send(it: Route) {\n    it.stops(); // USE\n}\n";
    let parent = ("src/mail/mod.rs", "use super::*;\nmod send;\n");
    check("Route.stops", &[manifest, root, parent, ("src/mail/send.rs", child), route]);

    let source = "pub struct Letter;
pub enum Mail {
    Letter(Letter), // USE
}
fn sort(mail: Mail) {
    use Mail::*;
    match mail {
        Letter(it) => drop(it),
    }
}
";
    check("src/lib.rs:1", &[manifest, ("src/lib.rs", source)]);
}

#[test]
fn rust_s_own_paths_are_told_from_the_library_s_and_from_modules() {
    let manifest = ("Cargo.toml", "[package]\nname = \"post\"\n");
    let root = "mod error;\nuse other::*;\nfn main() -> Box<dyn std::error::Error> {}\n";
    check("Error", &[manifest, ("src/error.rs", "pub struct Error;\n"), ("src/main.rs", root)]);

    let user = "use crate::config::{self, config};\nfn go() {\n    config(); // USE\n}\n";
    let (root, config) =
        (("src/lib.rs", "mod config;\nmod go;\n"), ("src/config.rs", "pub fn config() {}\n"));
    check("src/config.rs:config", &[manifest, config, ("src/go.rs", user), root]);
}

#[test]
fn php_s_types_come_from_promoted_properties_and_comments() {
    let types = "<?php
namespace App;
class Order { public function total(): int { return 1; } }
class Quote { public function total(): int { return 2; } }
";
    let user = "<?php
namespace App;
class Till {
    /** @var Order[] */
    private array $open = [];
    public function __construct(private readonly Order $last, protected Quote $quote) {}
    /** @return array<int, Order> */
    public function closed(): array {}
    /** @param Order $given */
    public function sum($event, $given) {
        $this->last->total(); // USE
        $this->quote->total();
        foreach ($this->open as $open) { $open->total(); } // USE
        foreach ($this->closed() as $closed) { $closed->total(); } // USE
        $given->total(); // USE
        /** @var Quote $sent */
        $sent = $event->data();
        $sent->total();
        $copy = clone $this->last;
        $copy->total(); // USE
        $event->total(); // MAYBE
    }
}
";
    check("Order.total", &[("src/Order.php", types), ("src/Till.php", user)]);
}

#[test]
fn jsdoc_gives_a_parameter_its_type() {
    let source = "class Order { total() {} }
class Quote { total() {} }
/** @param {Order} order
 * @param {Quote[]} quotes */
function sum(order, quotes) {
  order.total() // USE
  quotes[0].total()
}
";
    check("Order.total", &[("till.js", source)]);
}

#[test]
fn c_sharp_s_members_are_told_from_types_attributes_and_the_library_s_statics() {
    let types = "namespace Zoo {
    public class Keeper { public string Path { get; set; } }
    public class Cage { public Keeper Keeper { get; set; } }
    public class SignAttribute { public string Path { get; set; } }
    public class Root {}
    public class Place<T> : Place {}
    public class Place : Root {}
}
";
    let user = "namespace Zoo {
    public class Walk : Place {
        [Sign(Path = \"a\")]
        public void Go(Cage cage) {
            Log(cage.Keeper.Path); // USE
            Log(new Keeper().Path); // USE
            Path.Combine(\"a\", \"b\");
        }
    }
}
";
    check("Keeper.Path", &[("Types.cs", types), ("Walk.cs", user)]);

    let source = "public static class Words {
    public static bool IsNullOrEmpty(this string word) => word == null;
    static bool Own(string word) => word.IsNullOrEmpty(); // USE
    static bool Other(string word) => string.IsNullOrEmpty(word);
}
";
    check("Words.IsNullOrEmpty", &[("Words.cs", source)]);
}

#[test]
fn a_framework_hands_back_the_project_s_types() {
    let models = "from django.db import models
class Gym(models.Model):
    name = models.CharField()
class Plan(models.Model):
    name = models.CharField()
";
    let views = "from django.db import migrations
from django.db.models import Q
from django.shortcuts import get_object_or_404
from models import Gym, Plan
def show(pk):
    print(get_object_or_404(Gym, pk=pk).name)  # USE
    print(Gym.objects.order_by('id').first().name)  # USE
    print(Plan.objects.get(pk=pk).name)
    print(Q(name=pk))  # MAYBE
    return migrations.AddField(name=pk)
";
    check("Gym.name", &[("models.py", models), ("views.py", views)]);

    let source = "import { ref, shallowReactive } from 'vue'
class Tasks { load() {} }
class Labels { load() {} }
const one = shallowReactive(new Tasks())
const other = shallowReactive(new Labels())
const held = ref(new Tasks())
one.load() // USE
other.load()
held.value.load() // USE
";
    check("Tasks.load", &[("store.ts", source)]);
}

#[test]
fn a_base_s_method_on_a_sibling_class_is_no_use_of_an_override() {
    let source = "class Service { save() {} }
class Tasks extends Service { save() {} }
class Notes extends Service {}
function all(any: Service, notes: Notes) {
  any.save() // MAYBE
  notes.save()
}
";
    check("Tasks.save", &[("services.ts", source)]);
}
