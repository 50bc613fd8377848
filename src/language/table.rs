//! The one table of languages and formats, parsed or not.
//!
//! A row is the fields of a [`Row`](super::Row) that differ from the default, then for a parsed language one of:
//! - `reader { function }`, for a reader of its own;
//! - `query { grammar, "file.scm", separators }` and any options of `extract`'s `Dialect`.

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
        Python {
            label: "Python", extensions: "py pyi pyw", interpreters: "python", comments: HASH,
            tests: "conftest.py", index_stem: Some("__init__"), resolver: Resolver::Python,
        } reader { python::read };
        Go {
            label: "Go", extensions: "go", comments: SLASHES, tests: "*_test.go", resolver: Resolver::Go,
        } reader { go::read };
        Rust {
            label: "Rust", extensions: "rs", comments: SLASHES, resolver: Resolver::Rust,
        } reader { rust::read };
        C {
            label: "C", extensions: "c h", comments: SLASHES, resolver: Resolver::Includes,
        } reader { query::c::read };
        Cpp {
            label: "C++", extensions: "cpp cc cxx c++ hpp hh hxx h++ ipp tpp inl cu cuh", comments: SLASHES,
            family: Some(C), resolver: Resolver::Includes,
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
            label: "PHP", extensions: "php", interpreters: "php", resolver: Resolver::IncludesAndScopes,
        } query { tree_sitter_php::LANGUAGE_PHP, "php.scm", ["?->", "->", "::", "\\"], with_free_functions() };
        Swift {
            label: "Swift", extensions: "swift", comments: SLASHES, resolver: Resolver::Scopes,
        } query { tree_sitter_swift::LANGUAGE, "swift.scm", ["?.", "!.", "."], with_free_functions() };
        Bash {
            label: "shell", extensions: "sh bash", interpreters: "sh bash dash ksh", comments: HASH,
            resolver: Resolver::Includes,
        } query {
            tree_sitter_bash::LANGUAGE, "bash.scm", [], with_free_functions(), with_recovery(repair::bash_functions)
        };

        Ada { label: "Ada", extensions: "ada adb ads", comments: DASHES, };
        Arduino { label: "Arduino", extensions: "ino", comments: SLASHES, };
        Assembly { label: "assembly", extensions: "asm s", };
        Astro { label: "Astro", extensions: "astro", };
        Batch { label: "batch files", extensions: "bat cmd", };
        Bicep { label: "Bicep", extensions: "bicep", comments: SLASHES, holds_values: true, };
        Clojure { label: "Clojure", extensions: "clj cljc cljs", comments: SEMICOLON, };
        Cobol { label: "COBOL", extensions: "cbl cob", };
        CoffeeScript { label: "CoffeeScript", extensions: "coffee cjsx", comments: HASH, };
        Crystal { label: "Crystal", extensions: "cr", comments: HASH, };
        Cython { label: "Cython", extensions: "pyx", comments: HASH, };
        Dart { label: "Dart", extensions: "dart", comments: SLASHES, };
        Elixir { label: "Elixir", extensions: "ex exs", comments: HASH, };
        Elm { label: "Elm", extensions: "elm", comments: HASKELL, };
        Erlang { label: "Erlang", extensions: "erl hrl", comments: PERCENT, };
        Fortran { label: "Fortran", extensions: "f f90 f95", };
        FSharp { label: "F#", extensions: "fs fsx", };
        GdScript { label: "GDScript", extensions: "gd", comments: HASH, };
        Gleam { label: "Gleam", extensions: "gleam", comments: SLASHES, };
        GraphQl { label: "GraphQL", extensions: "gql graphql", comments: HASH, };
        Groovy { label: "Groovy", extensions: "groovy", comments: SLASHES, };
        Haskell { label: "Haskell", extensions: "hs", comments: HASKELL, };
        Haxe { label: "Haxe", extensions: "hx", comments: SLASHES, };
        Julia { label: "Julia", extensions: "jl", comments: HASH, };
        Lisp { label: "Lisp", extensions: "el lisp rkt", comments: SEMICOLON, };
        Lua { label: "Lua", extensions: "lua", comments: LUA, };
        Nim { label: "Nim", extensions: "nim", comments: HASH, };
        Notebook { label: "Jupyter notebooks", extensions: "ipynb", holds_values: true, };
        OCaml { label: "OCaml", extensions: "ml mli", };
        Odin { label: "Odin", extensions: "odin", comments: SLASHES, };
        Pascal { label: "Pascal", extensions: "pas", };
        Perl { label: "Perl", extensions: "pl pm", comments: HASH, };
        PowerShell { label: "PowerShell", extensions: "ps1 psm1", comments: HASH, };
        Protobuf { label: "Protocol Buffers", extensions: "proto", comments: SLASHES, };
        PureScript { label: "PureScript", extensions: "purs", comments: HASKELL, };
        R { label: "R", extensions: "r", comments: HASH, };
        ReScript { label: "ReScript", extensions: "res", comments: SLASHES, };
        Scala { label: "Scala", extensions: "scala", comments: SLASHES, };
        Shaders { label: "shaders", extensions: "glsl hlsl wgsl", comments: SLASHES, };
        Shells { label: "shell", extensions: "bats fish zsh", comments: HASH, };
        Solidity { label: "Solidity", extensions: "sol", comments: SLASHES, };
        SystemVerilog { label: "SystemVerilog", extensions: "sv svh", comments: SLASHES, };
        Tcl { label: "Tcl", extensions: "tcl", comments: HASH, };
        Terraform { label: "Terraform", extensions: "tf", holds_values: true, };
        Thrift { label: "Thrift", extensions: "thrift", };
        Vhdl { label: "VHDL", extensions: "vhd vhdl", comments: DASHES, };
        Vim { label: "Vim script", extensions: "vim", };
        VisualBasic { label: "Visual Basic", extensions: "vb", };
        Zig { label: "Zig", extensions: "zig", comments: SLASHES, };
        // Several languages share each of these.
        Ambiguous { extensions: "d m mm scm v", };

        Css { label: "CSS", extensions: "css", class: Markup, comments: SLASHES, };
        Html { label: "HTML", extensions: "htm html", class: Markup, };
        Sass { label: "Sass", extensions: "sass scss", class: Markup, comments: SLASHES, };
        Styles { extensions: "less styl", class: Markup, comments: SLASHES, };
        Sql { extensions: "sql", class: Template, holds_values: true, };
        Templates { extensions: "cshtml ejs erb haml hbs heex jbuilder pug razor slim twig", class: Template, };

        AsciiDoc { extensions: "adoc asciidoc", class: Prose, };
        Markdown { extensions: "markdown md mdc mdown mdx qmd rmd", class: Prose, comments: ANGLES, };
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
