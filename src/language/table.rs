//! The one table of languages and formats, parsed or not.
//!
//! A row is the fields of a [`Row`](super::Row) that differ from the default, then for a parsed language one of:
//! - `reader { function }`, for a reader of its own;
//! - `query { grammar, "file.scm", separators }` and any options of `extract`'s `Dialect`;
//! - `tokens { module, separators }` and the same options, where a reader of tokens stands in for the grammar.

/// Hands the rows to the macro `$view`. Only the views in `extract` expand readers and grammars, so a program that
/// does not parse links none.
macro_rules! languages {
    ($view:ident) => { $view! {
        TypeScript {
            label: "TypeScript", extensions: "ts tsx mts cts", interpreters: "deno tsx ts-node", comments: SLASHES,
            resolver: Resolver::Script,
        } reader { script::read };
        JavaScript {
            label: "JavaScript", extensions: "js jsx mjs cjs", interpreters: "node bun", comments: SLASHES,
            family: Some(TypeScript), resolver: Resolver::Script,
        } reader { script::read };
        Vue {
            label: "Vue", extensions: "vue", family: Some(TypeScript), resolver: Resolver::Script,
        } reader { script::read };
        Svelte {
            label: "Svelte", extensions: "svelte", family: Some(TypeScript), resolver: Resolver::Script,
        } reader { script::read };
        Astro {
            label: "Astro", extensions: "astro", family: Some(TypeScript), resolver: Resolver::Script,
        } reader { script::read };
        Mdx {
            extensions: "mdx", class: Prose, comments: ANGLES, family: Some(TypeScript), resolver: Resolver::Script,
        } reader { read_mdx };
        Python {
            label: "Python", extensions: "py pyi pyw", interpreters: "python", comments: HASH,
            tests: "conftest.py", index_stem: Some("__init__"), resolver: Resolver::Python,
        } reader { python::read };
        Notebook {
            label: "Jupyter notebooks", extensions: "ipynb", holds_values: true, family: Some(Python),
            resolver: Resolver::Python,
        } reader { read_notebook };
        Go {
            label: "Go", extensions: "go", comments: SLASHES, tests: "*_test.go", resolver: Resolver::Go,
        } reader { go::read };
        Rust {
            label: "Rust", extensions: "rs", comments: SLASHES, likely_tests: "test.rs", resolver: Resolver::Rust,
        } reader { rust::read };
        C {
            label: "C", extensions: "c h", comments: SLASHES, resolver: Resolver::Includes,
        } reader { query::c::read };
        Cpp {
            label: "C++", extensions: "cpp cc cxx c++ hpp hh hxx h++ ipp tpp inl cu cuh", comments: SLASHES,
            family: Some(C), resolver: Resolver::Includes,
        } reader { query::c::read };
        Arduino {
            label: "Arduino", extensions: "ino", comments: SLASHES, family: Some(C), resolver: Resolver::Includes,
        } reader { query::c::read };
        ObjectiveC {
            label: "Objective-C", shared_extensions: "m mm", comments: SLASHES, family: Some(C),
            signs: &["#import", "#include", "#if", "#pragma", "@interface", "@implementation", "@import", "//", "/*"],
            resolver: Resolver::Includes,
        } reader { query::c::read };

        Java {
            label: "Java", extensions: "java", comments: SLASHES, index_stem: Some("package-info"),
            resolver: Resolver::Scopes,
        } query { tree_sitter_java::LANGUAGE, "java.scm", ["::", "."] };
        Kotlin {
            label: "Kotlin", extensions: "kt kts", comments: SLASHES, family: Some(Java), resolver: Resolver::Scopes,
        } query {
            tree_sitter_kotlin_ng::LANGUAGE, "kotlin.scm", ["!!.", "?.", "."],
            with_free_functions(), with_repair(repair::kotlin)
        };
        CSharp {
            label: "C#", extensions: "cs", comments: SLASHES, resolver: Resolver::Scopes,
        } query { tree_sitter_c_sharp::LANGUAGE, "c_sharp.scm", ["?.", "!.", "."] };
        Ruby {
            label: "Ruby", extensions: "rb rake ru", file_names: "Rakefile", interpreters: "ruby", comments: HASH,
            likely_tests: "*_spec.rb", resolver: Resolver::IncludesAndScopes,
        } query { tree_sitter_ruby::LANGUAGE, "ruby.scm", ["::", "&.", "."] };
        Php {
            label: "PHP", extensions: "php phtml", interpreters: "php",
            shared_extensions: "inc module install theme profile engine", signs: &["<?php"],
            resolver: Resolver::IncludesAndScopes,
        } query { tree_sitter_php::LANGUAGE_PHP, "php.scm", ["?->", "->", "::", "\\"], with_free_functions() };
        Swift {
            label: "Swift", extensions: "swift", comments: SLASHES, resolver: Resolver::Scopes,
        } query { tree_sitter_swift::LANGUAGE, "swift.scm", ["?.", "!.", "."], with_free_functions() };
        Bash {
            label: "shell", extensions: "sh bash bats", interpreters: "sh bash dash ksh bats", comments: HASH,
            tests: "*.bats", resolver: Resolver::Includes,
        } query { tree_sitter_bash::LANGUAGE, "bash.scm", [], with_free_functions() };
        Dart {
            label: "Dart", extensions: "dart", comments: SLASHES, tests: "*_test.dart", resolver: Resolver::Includes,
        } query {
            tree_sitter_dart::LANGUAGE, "dart.scm", ["?.", "!.", "."],
            with_free_functions(), with_name_marks("$"), with_private_prefix('_')
        };
        Elixir {
            label: "Elixir", extensions: "ex exs", interpreters: "elixir", comments: HASH, tests: "*_test.exs",
            resolver: Resolver::Scopes,
        } query {
            tree_sitter_elixir::LANGUAGE, "elixir.scm", ["."],
            with_modules_kept(), with_convention(conventions::elixir_aliases)
        };
        Scala {
            label: "Scala", extensions: "scala sc", comments: SLASHES, likely_tests: "*Suite.scala",
            family: Some(Java), resolver: Resolver::Scopes,
        } query { tree_sitter_scala::LANGUAGE, "scala.scm", ["."], with_free_functions(), with_chained_namespaces() };
        Lua {
            label: "Lua", extensions: "lua", interpreters: "lua luajit", comments: LUA, tests: "*_spec.lua",
            index_stem: Some("init"), resolver: Resolver::Includes,
        } query { tree_sitter_lua::LANGUAGE, "lua.scm", [".", ":"], with_convention(conventions::lua_tables) };
        Zig {
            label: "Zig", extensions: "zig", comments: SLASHES, resolver: Resolver::Includes,
        } query { tree_sitter_zig::LANGUAGE, "zig.scm", ["."] };
        Haskell {
            label: "Haskell", extensions: "hs", comments: HASKELL, resolver: Resolver::Includes,
        } query { tree_sitter_haskell::LANGUAGE, "haskell.scm", ["."], with_free_functions(), with_name_marks("'") };
        R {
            label: "R", extensions: "r", interpreters: "Rscript", comments: HASH, likely_tests: "test-*",
            resolver: Resolver::IncludesAndScopes,
        } query {
            tree_sitter_r::LANGUAGE, "r.scm", [":::", "::", "$", "@"],
            with_free_functions(), with_name_marks("."), with_whole_names(), with_private_prefix('.')
        };
        Julia {
            label: "Julia", extensions: "jl", interpreters: "julia", comments: JULIA, tests: "runtests.jl",
            resolver: Resolver::IncludesAndScopes,
        } query {
            tree_sitter_julia::LANGUAGE, "julia.scm", ["."],
            with_free_functions(), with_name_marks("!"), with_private_prefix('_'), with_repair(repair::julia)
        };
        PowerShell {
            label: "PowerShell", extensions: "ps1 psm1", interpreters: "pwsh", comments: POWERSHELL,
            tests: "*.tests.ps1", resolver: Resolver::IncludesAndScopes,
        } query {
            tree_sitter_powershell::LANGUAGE, "powershell.scm", ["::", "."],
            with_free_functions(), with_name_marks("-"), with_prefixes(&["$", "global:", "script:", "local:"]),
            with_repair(repair::powershell)
        };
        Solidity {
            label: "Solidity", extensions: "sol", comments: SLASHES, tests: "*.t.sol", resolver: Resolver::Includes,
        } query { tree_sitter_solidity::LANGUAGE, "solidity.scm", ["."], with_free_functions(), with_name_marks("$") };

        Groovy {
            label: "Groovy", extensions: "groovy", interpreters: "groovy", comments: SLASHES, family: Some(Java),
            resolver: Resolver::Scopes,
        } tokens { groovy, ["?.", "."] };
        GraphQl {
            label: "GraphQL", extensions: "gql graphql graphqls", comments: HASH, resolver: Resolver::Scopes,
        } tokens { graphql, ["."] };
        Prisma {
            label: "Prisma", extensions: "prisma", comments: SLASHES, holds_values: true, resolver: Resolver::Scopes,
        } tokens { prisma, ["."] };
        Protobuf {
            label: "Protocol Buffers", extensions: "proto", comments: SLASHES, resolver: Resolver::Includes,
        } tokens { protobuf, ["."] };
        Terraform {
            label: "Terraform", extensions: "tf tofu", comments: HASH_OR_SLASHES, holds_values: true,
            resolver: Resolver::IncludesAndScopes,
        } tokens { terraform, [], with_whole_names() };
        Sql {
            extensions: "sql", class: Template, comments: SQL, holds_values: true, resolver: Resolver::Scopes,
        } tokens { sql, [] };
        Sass {
            label: "Sass", extensions: "sass scss", class: Markup, comments: SLASHES, index_stem: Some("_index"),
            resolver: Resolver::Includes,
        } tokens { sass, [], with_free_functions() };

        Ada { label: "Ada", extensions: "ada adb ads", comments: DASHES, };
        Assembly { label: "assembly", extensions: "asm s", };
        Batch { label: "batch files", extensions: "bat cmd", };
        Bicep { label: "Bicep", extensions: "bicep", comments: SLASHES, holds_values: true, };
        Clojure { label: "Clojure", extensions: "clj cljc cljs", comments: SEMICOLON, };
        Cobol { label: "COBOL", extensions: "cbl cob", };
        CoffeeScript { label: "CoffeeScript", extensions: "coffee cjsx", comments: HASH, };
        Crystal { label: "Crystal", extensions: "cr", comments: HASH, };
        Cython { label: "Cython", extensions: "pyx", comments: HASH, };
        Elm { label: "Elm", extensions: "elm", comments: HASKELL, };
        Erlang { label: "Erlang", extensions: "erl hrl", comments: PERCENT, };
        Fortran { label: "Fortran", extensions: "f f90 f95", };
        FSharp { label: "F#", extensions: "fs fsx", };
        GdScript { label: "GDScript", extensions: "gd", comments: HASH, };
        Gleam { label: "Gleam", extensions: "gleam", comments: SLASHES, };
        Haxe { label: "Haxe", extensions: "hx", comments: SLASHES, };
        Lisp { label: "Lisp", extensions: "el lisp rkt", comments: SEMICOLON, };
        Nim { label: "Nim", extensions: "nim", comments: HASH, };
        OCaml { label: "OCaml", extensions: "ml mli", };
        Odin { label: "Odin", extensions: "odin", comments: SLASHES, };
        Pascal { label: "Pascal", extensions: "pas", };
        Perl { label: "Perl", extensions: "pl pm", comments: HASH, };
        PureScript { label: "PureScript", extensions: "purs", comments: HASKELL, };
        ReScript { label: "ReScript", extensions: "res", comments: SLASHES, };
        Shaders { label: "shaders", extensions: "glsl hlsl wgsl", comments: SLASHES, };
        Shells { label: "shell", extensions: "fish zsh", comments: HASH, };
        SystemVerilog { label: "SystemVerilog", extensions: "sv svh", comments: SLASHES, };
        Tcl { label: "Tcl", extensions: "tcl", comments: HASH, };
        Thrift { label: "Thrift", extensions: "thrift", };
        Vhdl { label: "VHDL", extensions: "vhd vhdl", comments: DASHES, };
        Vim { label: "Vim script", extensions: "vim", };
        VisualBasic { label: "Visual Basic", extensions: "vb", };
        // Several languages share each of these.
        Ambiguous { extensions: "d inc m mm module scm v", };

        Css { label: "CSS", extensions: "css", class: Markup, comments: SLASHES, };
        Html { label: "HTML", extensions: "htm html", class: Markup, };
        Styles { extensions: "less styl", class: Markup, comments: SLASHES, };
        Templates { extensions: "cshtml ejs erb haml hbs heex jbuilder pug razor slim twig", class: Template, };

        AsciiDoc { extensions: "adoc asciidoc", class: Prose, };
        Markdown { extensions: "markdown md mdc mdown qmd rmd", class: Prose, comments: ANGLES, };
        Rest { extensions: "rst", class: Prose, };
        Text { extensions: "org pod rdoc tex text txt", class: Prose, };

        Assignments {
            extensions: "cfg conf coveragerc editorconfig env flake8 ini properties pylintrc tfvars toml",
            class: Settings,
        };
        Yaml { extensions: "cff yaml yml", class: Settings, };
        Json { extensions: "geojson json json5 jsonc jsonl ndjson webmanifest", class: Data, };
        Records { extensions: "csv dat golden lock log map snap sum tsv", class: Data, };
        Xml { extensions: "config csproj props targets xml xsd", class: Data, };
    } };
}

pub(crate) use languages;
