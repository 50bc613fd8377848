//! The commands that build and test, and the programs that run a project's own tasks.

use serde::{Deserialize, Serialize};

use super::Platform::{self, *};
use Goal::*;

/// What a command is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// It builds, or installs what is needed.
    Build,
    /// It runs tests.
    Test,
}

/// A program that runs tasks by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names are the programs' own")]
pub enum Runner {
    /// npm, Yarn, pnpm or Bun.
    Npm,
    Make,
    Just,
    Task,
    Composer,
    Deno,
    Cargo,
    Mix,
    Pixi,
    Poe,
    Pdm,
    Mise,
    Mage,
    Nox,
    Invoke,
    /// The shell, whose task is a whole script.
    Shell,
}

impl Runner {
    /// Each, with its programs and the words that we put before a task's name.
    pub const ALL: [(Self, &str, &str); 15] = [
        (Self::Npm, "npm yarn pnpm bun turbo lerna nx run-s run-p npm-run-all npm-run-all2", "run"),
        (Self::Make, "make gmake", "make"),
        (Self::Just, "just", "just"),
        (Self::Task, "task", "task"),
        (Self::Composer, "composer", "composer run"),
        (Self::Deno, "deno", "deno task"),
        (Self::Cargo, "cargo", "cargo"),
        (Self::Mix, "mix", "mix"),
        (Self::Pixi, "pixi", "pixi run"),
        (Self::Poe, "poe", "poe"),
        (Self::Pdm, "pdm", "pdm run"),
        (Self::Mise, "mise", "mise run"),
        (Self::Mage, "mage", "mage"),
        (Self::Nox, "nox", "nox -s"),
        (Self::Invoke, "invoke inv", "invoke"),
    ];
}

/// One command of a build or test tool. Lists are separated by spaces, and hold patterns.
pub struct Tool {
    /// Whose tool it is.
    pub platform: Platform,
    /// What it is for.
    pub goal: Goal,
    /// The names of its program.
    pub programs: &'static str,
    /// Its subcommands, if it has any. One that fits by a `*` is kept.
    pub verbs: &'static str,
    /// How we write it.
    pub spelled: &'static str,
    /// Files of which its directory must hold one.
    pub needs: &'static str,
    /// A script in or above its directory that stands for the words of `spelled` before the verb.
    pub wrapper: &'static str,
    /// The flags that choose what it works on. One that ends in `=` takes a name.
    pub keeps: &'static str,
    /// When it is offered though nothing is seen to run it: with one of these files or frameworks, or always (`*`).
    pub usual_with: &'static str,
    /// What it is then given.
    pub usual_paths: &'static str,
    /// What it is given to run only some tests, or the whole command if it starts with the program.
    pub narrowed: &'static str,
}

row_id!(
    /// One [`Tool`].
    ToolId: Tool in TOOLS
);

const BLANK: Tool = Tool {
    platform: Node,
    goal: Test,
    programs: "",
    verbs: "",
    spelled: "",
    needs: "",
    wrapper: "",
    keeps: "",
    usual_with: "",
    usual_paths: "",
    narrowed: "",
};

macro_rules! tools {
    ($($platform:ident $goal:ident $spelled:literal { $($field:ident: $value:expr),* })*) => {
        &[$(Tool { platform: $platform, goal: $goal, spelled: $spelled, $($field: $value,)* ..BLANK },)*]
    };
}

const PYTHON: &str =
    "pyproject.toml setup.py setup.cfg requirements*.txt Pipfile pytest.ini tox.ini manage.py";
const GRADLE: &str = "build.gradle build.gradle.kts settings.gradle settings.gradle.kts";
const DOTNET: &str = "*.sln *.slnx *.csproj *.fsproj";
const CARGO_FLAGS: &str = "--workspace --all --all-features --no-default-features --features= --exclude=";
const XCODE_FLAGS: &str = "-project= -workspace= -scheme= -testPlan= -destination=";

/// Of a platform's usual commands for a goal, the first that fits is offered.
#[rustfmt::skip]
static TOOLS: &[Tool] = tools! {
    Node Test "vitest run" { programs: "vitest", needs: "package.json", usual_with: "vitest.config.*", narrowed: "FILE" }
    Node Test "jest" { programs: "jest", needs: "package.json", usual_with: "jest.config.*", narrowed: "FILE" }
    Node Test "playwright test" { programs: "playwright", verbs: "test", needs: "playwright.config.*", narrowed: "FILE" }
    Node Test "mocha" { programs: "mocha _mocha", needs: ".mocharc*" }
    Node Test "ava" { programs: "ava", needs: "package.json", narrowed: "FILE" }
    Node Test "ng test" { programs: "ng", verbs: "test", needs: "angular.json" }
    Node Test "bun test" { programs: "bun", verbs: "test", needs: "bun.lock* bunfig.toml", narrowed: "FILE" }
    Node Test "deno test" {
        programs: "deno", verbs: "test", needs: "deno.json deno.jsonc", keeps: "-A --allow-all", narrowed: "FILE"
    }

    Python Test "pytest" {
        programs: "pytest py.test", needs: PYTHON, narrowed: "FILE",
        usual_with: "pytest pytest.ini conftest.py tests/conftest.py test/conftest.py"
    }
    Python Test "python manage.py test" {
        programs: "manage.py", verbs: "test", needs: "manage.py", keeps: "--settings=", usual_with: "*", narrowed: "MODULE"
    }
    Python Test "python runtests.py" { programs: "runtests.py", needs: "runtests.py", usual_with: "*" }
    Python Test "python -m unittest discover" { programs: "unittest", needs: PYTHON, keeps: "-s= -t=" }
    // It runs the tests of `unittest` too.
    Python Test "pytest" { needs: PYTHON, usual_with: "tests/ test/", narrowed: "FILE" }
    Python Build "uv sync" { needs: "uv.lock", usual_with: "*" }
    Python Build "poetry install" { needs: "poetry.lock", usual_with: "*" }
    Python Build "pdm install" { needs: "pdm.lock", usual_with: "*" }
    Python Build "pipenv install --dev" { needs: "Pipfile", usual_with: "*" }
    Python Build "pip install -e ." { needs: "setup.py", usual_with: "*" }
    Python Build "pip install -r requirements.txt" { needs: "requirements.txt", usual_with: "*" }
    Python Build "pip install -e ." { needs: "pyproject.toml", usual_with: "*" }

    Rust Test "cargo test" {
        programs: "cargo", verbs: "test", needs: "Cargo.toml", keeps: CARGO_FLAGS, usual_with: "*", narrowed: "NAME"
    }
    Rust Test "cargo nextest run" { programs: "cargo", verbs: "nextest", needs: "Cargo.toml", keeps: CARGO_FLAGS }
    Rust Build "cargo build" { needs: "Cargo.toml", usual_with: "*" }

    Go Test "go test" {
        programs: "go", verbs: "test", needs: "go.mod", keeps: "-tags= -short", usual_with: "*", usual_paths: "./...",
        narrowed: "./DIR/..."
    }
    Go Build "go build" { needs: "go.mod", usual_with: "*", usual_paths: "./..." }

    Jvm Test "gradle allTests" { needs: GRADLE, wrapper: "gradlew", usual_with: "Kotlin*Multiplatform" }
    Jvm Test "gradle test" {
        programs: "gradle gradlew", verbs: "test", needs: GRADLE, wrapper: "gradlew", usual_with: "*",
        narrowed: "--tests CLASS"
    }
    Jvm Test "gradle" {
        programs: "gradle gradlew", verbs: "test*UnitTest jvmTest* desktopTest* allTests* check*", needs: GRADLE,
        wrapper: "gradlew"
    }
    Jvm Build "gradle assembleDebug" { needs: GRADLE, wrapper: "gradlew", usual_with: "Android" }
    Jvm Build "gradle build" { needs: GRADLE, wrapper: "gradlew", usual_with: "*" }
    Jvm Test "mvn test" {
        programs: "mvn mvnw", verbs: "test", needs: "pom.xml", wrapper: "mvnw", usual_with: "*", narrowed: "-Dtest=CLASS"
    }
    Jvm Test "mvn verify" { programs: "mvn mvnw", verbs: "verify", needs: "pom.xml", wrapper: "mvnw" }
    Jvm Build "mvn package" { needs: "pom.xml", wrapper: "mvnw", usual_with: "*" }
    Jvm Test "sbt test" { programs: "sbt", verbs: "test", needs: "build.sbt", usual_with: "*", narrowed: "sbt \"testOnly CLASS\"" }
    Jvm Build "sbt compile" { needs: "build.sbt", usual_with: "*" }
    Jvm Test "lein test" { programs: "lein", verbs: "test", needs: "project.clj", usual_with: "*", narrowed: "NAMESPACE" }

    Dotnet Test "dotnet test" {
        programs: "dotnet", verbs: "test", needs: DOTNET, keeps: "--solution= --project=", usual_with: "*", narrowed: "--filter NAME"
    }
    Dotnet Build "dotnet build" { needs: DOTNET, usual_with: "*" }

    Php Test "vendor/bin/pest" { programs: "pest", needs: "composer.json", usual_with: "Pest", narrowed: "FILE" }
    Php Test "php artisan test" { programs: "artisan", verbs: "test", needs: "artisan", narrowed: "FILE" }
    Php Test "vendor/bin/phpunit" {
        programs: "phpunit simple-phpunit", needs: "composer.json", wrapper: "bin/phpunit", keeps: "-c= --configuration=",
        usual_with: "phpunit.xml* phpunit.dist.xml", narrowed: "FILE"
    }
    Php Build "composer install" { needs: "composer.json", usual_with: "*" }

    Ruby Test "bundle exec rspec" {
        programs: "rspec", needs: "Gemfile", usual_with: ".rspec spec/spec_helper.rb", narrowed: "FILE"
    }
    Ruby Test "bundle exec rails test" {
        programs: "rails", verbs: "test", needs: "Gemfile", wrapper: "bin/rails", usual_with: "config/application.rb",
        narrowed: "FILE"
    }
    Ruby Test "bundle exec rake test" { programs: "rake", verbs: "test", needs: "Rakefile", usual_with: "test/test_helper.rb test/helper.rb" }
    Ruby Build "bundle install" { needs: "Gemfile", usual_with: "*" }

    Dart Test "flutter test" { programs: "flutter", verbs: "test", needs: "pubspec.yaml", usual_with: "Flutter", narrowed: "FILE" }
    Dart Test "dart test" { programs: "dart", verbs: "test", needs: "pubspec.yaml", usual_with: "test/", narrowed: "FILE" }
    Dart Build "flutter pub get" { needs: "pubspec.yaml", usual_with: "Flutter" }
    Dart Build "dart pub get" { needs: "pubspec.yaml", usual_with: "lib/ bin/" }

    Elixir Test "mix test" { programs: "mix", verbs: "test", needs: "mix.exs", usual_with: "*", narrowed: "FILE" }
    Elixir Build "mix compile" { needs: "mix.exs", usual_with: "*" }

    Swift Test "swift test" { programs: "swift", verbs: "test", needs: "Package.swift", usual_with: "*", narrowed: "--filter NAME" }
    Swift Test "xcodebuild test" {
        programs: "xcodebuild", verbs: "test", needs: "*.xcodeproj/", keeps: XCODE_FLAGS, usual_with: "XCTest",
        narrowed: "-only-testing:TARGET/CLASS"
    }
    Swift Build "swift build" { needs: "Package.swift", usual_with: "*" }
    Swift Build "xcodebuild build" { programs: "xcodebuild", verbs: "build", needs: "*.xcodeproj/", keeps: XCODE_FLAGS }

    Native Test "ctest --test-dir build" { programs: "ctest", needs: "CMakeLists.txt", usual_with: "CTest", narrowed: "-R NAME" }
    Native Build "cmake -B build && cmake --build build" { needs: "CMakeLists.txt", usual_with: "*" }
    Native Test "meson test -C build" { programs: "meson", verbs: "test", needs: "meson.build", usual_with: "*", narrowed: "NAME" }
    Native Build "meson setup build && meson compile -C build" { needs: "meson.build", usual_with: "*" }
    Native Test "make check" { needs: "Makefile.am", usual_with: "Automake*tests" }
    Native Build "./autogen.sh && ./configure && make" { needs: "autogen.sh", usual_with: "Makefile.am" }
    Native Build "autoreconf -i && ./configure && make" { needs: "Makefile.am", usual_with: "*" }
    Native Test "zig build test" { needs: "build.zig", usual_with: "Zig*test" }
    Native Build "zig build" { needs: "build.zig", usual_with: "*" }
    Native Test "bazel test //..." { needs: "MODULE.bazel WORKSPACE WORKSPACE.bazel", usual_with: "*" }
    Native Build "bazel build //..." { needs: "MODULE.bazel WORKSPACE WORKSPACE.bazel", usual_with: "*" }

    Haskell Test "stack test" { programs: "stack", verbs: "test", needs: "stack.yaml", usual_with: "*" }
    Haskell Test "cabal test all" { programs: "cabal", verbs: "test", needs: "*.cabal cabal.project", usual_with: "*" }
    Haskell Build "stack build" { needs: "stack.yaml", usual_with: "*" }
    Haskell Build "cabal build all" { needs: "*.cabal cabal.project", usual_with: "*" }
    Solidity Test "forge test" {
        programs: "forge", verbs: "test", needs: "foundry.toml", usual_with: "*", narrowed: "--match-path FILE"
    }
    Solidity Build "forge build" { needs: "foundry.toml", usual_with: "*" }
    Lua Test "busted" { programs: "busted", needs: ".busted *.rockspec", usual_with: "Busted .busted", narrowed: "FILE" }
    Julia Test "julia --project -e 'using Pkg; Pkg.test()'" { needs: "Project.toml", usual_with: "test/runtests.jl" }
    R Test "Rscript -e 'testthat::test_local()'" { needs: "DESCRIPTION", usual_with: "testthat" }
};
