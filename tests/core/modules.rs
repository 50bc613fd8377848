//! Where the imports of each language lead. Every project has a decoy, which a careless search would take.

use crate::support::dependencies;

/// The first file depends on the `linked` ones, which are sorted, and on none of the `decoys`.
#[track_caller]
fn check(user: (&str, &str), linked: &[(&str, &str)], decoys: &[(&str, &str)]) {
    let expected: Vec<_> = linked.iter().map(|&(path, _)| path).collect();
    assert_eq!(dependencies(&[&[user], linked, decoys].concat(), user.0), expected);
}

#[test]
fn dart_packages_go_by_the_name_in_their_pubspec() {
    check(
        (
            "app/lib/a.dart",
            "import 'package:core/tax.dart';\nimport 'package:http/http.dart';\npart 'a.part.dart';",
        ),
        &[("app/lib/a.part.dart", ""), ("shared/lib/tax.dart", "")],
        &[
            ("shared/pubspec.yaml", "name: core"),
            ("app/pubspec.yaml", "name: app"),
            ("app/lib/http.dart", ""),
            ("app/lib/tax.dart", ""),
        ],
    );
}

#[test]
fn elixir_aliases_start_longer_names() {
    let source = "defmodule Shop.Cart do\n alias Shop.{Tax}\n alias __MODULE__.Item\n def f, do: {Tax.Rate.of(), Mail.send(), Stock.take()}\nend";
    check(
        ("lib/cart.ex", source),
        &[
            ("lib/item.ex", "defmodule Shop.Cart.Item do\nend"),
            ("lib/mail.ex", "defmodule Mail do\nend"),
            ("lib/rate.ex", "defmodule Shop.Tax.Rate do\nend"),
            ("lib/tax.ex", "defmodule Shop.Tax do\nend"),
        ],
        &[("lib/stock.ex", "defmodule Shop.Stock do\nend")],
    );
}

#[test]
fn scala_and_groovy_share_the_packages_of_java() {
    let others = [
        ("Rate.java", "package tax; public class Rate {}"),
        ("Stock.groovy", "package store\nclass Stock {}"),
    ];
    let decoys = [("Other.scala", "package other\nclass Stock")];
    check(("Cart.scala", "import tax.{Rate => R}\nimport store._\nclass Cart(s: Stock)"), &others, &decoys);
    check(("Cart.groovy", "import tax.Rate\nimport store.*\nnew Stock()"), &others, &decoys);
}

#[test]
fn dotted_module_names_are_paths() {
    check(
        ("lua/shop/cart.lua", "local a = require('shop.tax')\nrequire 'shop.ui'\nrequire('json')"),
        &[("lua/shop/tax.lua", ""), ("lua/shop/ui/init.lua", "")],
        &[("lua/other/json.lua", "")],
    );
    check(
        ("app/Main.hs", "import qualified Shop.Tax as T\nimport Data.Map\n"),
        &[("src/Shop/Tax.hs", "module Shop.Tax where")],
        &[("src/Shop/Data/Map.hs", "module Shop.Data.Map where")],
    );
}

#[test]
fn paths_may_leave_parts_unsaid() {
    check(("src/a.zig", "const b = @import(\"ui/b.zig\");"), &[("src/ui/b.zig", "")], &[("src/b.zig", "")]);
    check(("src/A.sol", "import {B} from \"./B.sol\";"), &[("src/B.sol", "")], &[("B.sol", "")]);
    check(
        ("css/a.scss", "@use 'ui';\n@import 'b', 'sass:math';"),
        &[("css/_b.scss", ""), ("css/ui/_index.scss", "")],
        &[("_b.scss", "")],
    );
    check(("test/a.bats", "load helper\n"), &[("test/helper.bash", "")], &[("helper.bash", "")]);
    check(
        ("App/A.m", "#import <Kit/B.h>\n#import <UIKit/C.h>"),
        &[("Kit/Core/B.h", "")],
        &[("App/Views/C.h", "")],
    );
    check(("api/a/a.proto", "import \"b/b.proto\";"), &[("api/b/b.proto", "")], &[("api/b.proto", "")]);
}

#[test]
fn scripts_share_one_scope() {
    check(
        ("R/a.R", "f <- function() read.cart()"),
        &[("R/b.R", "read.cart <- function() 1")],
        &[("R/c.R", "cart <- function() 1")],
    );
    check(
        ("src/a.jl", "include(\"b.jl\")\nf() = add!(1)"),
        &[("src/b.jl", ""), ("src/c.jl", "add!(x) = 1")],
        &[("src/d.jl", "add(x) = 1")],
    );
    check(
        ("a.ps1", ". \"$PSScriptRoot\\lib\\b.ps1\"\nGet-Cart\n"),
        &[("c.ps1", "function Get-Cart { }"), ("lib/b.ps1", "")],
        &[("d.ps1", "function Cart { }")],
    );
}

#[test]
fn definitions_of_data_lead_to_those_they_name() {
    check(
        ("2.sql", "ALTER TABLE carts ADD total int;"),
        &[("1.sql", "CREATE TABLE carts (id int);")],
        &[("0.sql", "CREATE TABLE total (id int);")],
    );
    check(
        ("a.graphql", "query A { ...parts }"),
        &[("b.graphql", "fragment parts on Cart { id }")],
        &[("c.graphql", "type Cart { id: ID }")],
    );
    check(
        ("a.prisma", "model A {\n b B[]\n}"),
        &[("b.prisma", "model B {\n}")],
        &[("c.prisma", "model C {\n}")],
    );
    check(
        ("live/main.tf", "module \"net\" {\n source = \"../net\"\n zone = \"${var.zone}a\"\n}"),
        &[("live/variables.tf", "variable \"zone\" {}"), ("net/main.tf", "")],
        &[("live/outputs.tf", "output \"zone\" {}"), ("test/variables.tf", "variable \"zone\" {}")],
    );
}

#[test]
fn pages_import_in_their_code_and_not_in_their_examples() {
    let (linked, decoys) = ([("a.ts", ""), ("b.ts", "")], [("c.ts", "")]);
    check(
        ("p.astro", "---\nimport './a';\n---\n<p>import './c'</p>\n<script>import './b';</script>"),
        &linked,
        &decoys,
    );
    check(
        ("p.mdx", "import './a';\n\n```js\n\nimport './c';\n```\n\nexport { b } from './b';\n"),
        &linked,
        &decoys,
    );
}
