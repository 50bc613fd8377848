//! The one table of file kinds. Among folders and among files, the first rule that fits decides.
//!
//! A name decides alone only where tools give it that meaning. A word that a product may use for its own ends
//! (`vendors`, `snapshots`, `BloodTest`) needs evidence.

use super::evidence::Evidence::{self, *};
use crate::model::FileKind::{self, *};

/// Gives `kind` to what has one of `names`, if `evidence` holds.
pub(super) struct Rule {
    pub kind: FileKind,
    /// Separated by spaces, with `*` for any text. A pattern without capitals matches in any letter case.
    pub names: &'static str,
    pub evidence: Evidence,
}

const fn rule(kind: FileKind, names: &'static str, evidence: Evidence) -> Rule {
    Rule { kind, names, evidence }
}

/// A folder's kind goes to all that is in it. `Source` means that it gives none.
#[rustfmt::skip]
pub(super) const FOLDERS: &[Rule] = &[
    rule(Vendored, "node_modules vendored _vendor _vendored", Always),
    rule(Vendored, "pods", AnySibling(&Named("podfile podfile.lock"))),
    rule(Vendored, THIRD_PARTY, Any(&[AT_PACKAGE_ROOT, IS_SERVED, HOLDS_COPIES])),
    rule(Vendored, "vendor extern", Any(&[BESIDE_THE_PRODUCT, IS_SERVED, HOLDS_COPIES])),
    // Elsewhere the word means bindings, but Python has no such keyword.
    rule(Vendored, "extern", IS_PYTHON_PACKAGE),
    rule(Vendored, "vendors", HOLDS_COPIES),
    rule(Generated, "__generated__", Always),
    rule(Generated, "generated _generated", Any(&[AT_PACKAGE_ROOT, HOLDS_NO_CODE, AnyFile(&Is(Generated))])),

    // In a main source set of Maven or Gradle, folders are package names.
    rule(Source, "*", Within(&All(&[Named(JVM_LANGUAGES), Parent(&All(&[Named("main"), IN_SRC]))]))),
    // A Python package with no tests in it is a library for testing.
    rule(Source, "test", All(&[IS_PYTHON_PACKAGE, Not(&AnyFile(&TestName))])),
    rule(Test, "__tests__ __test__ __mocks__ __snapshots__ __fixtures__", Always),
    rule(Test, "testdata test-data test_data testfixtures selftests unittests", Always),
    rule(Test, "test *Test", All(&[IN_SRC, AnyChild(&Named(JVM_LANGUAGES))])),
    rule(Test, "test tests _test _tests", Any(&[AT_PACKAGE_ROOT, HOLDS_NO_CODE, HOLDS_TEST_OR_ITS_NAME])),
    rule(Test, "e2e cypress testsuite benches benchmarks", AT_PACKAGE_ROOT),
    rule(Test, "integration_test test_driver macrobenchmark microbenchmark", AT_PACKAGE_ROOT),
    rule(Test, "fixtures mocks fuzz", BESIDE_THE_PRODUCT),
    rule(Test, "bench benchmark", All(&[MaxDepth(1), BESIDE_THE_PRODUCT])),
    rule(Test, "e2e cypress testsuite benches mocks", Any(&[HOLDS_NO_CODE, HOLDS_TEST])),
    rule(Test, "*_tests *-tests *.tests *.test *Tests", Any(&[HOLDS_NO_CODE, HOLDS_TEST])),
    rule(Test, "test-* regress regression t", All(&[MaxDepth(1), Any(&[HOLDS_NO_CODE, HOLDS_TEST])])),
    rule(Test, "fixtures snapshots benchmarks", Any(&[HOLDS_NO_CODE, MOSTLY_TESTS])),
    rule(Test, "fixtures mocks", AnySibling(&Is(Test))),
    rule(Test, "spec specs testing", MOSTLY_TESTS),
    rule(Test, "spec specs testing", All(&[AT_PACKAGE_ROOT, Not(&IN_SRC), AnyFile(&LONE_TEST)])),

    // A starter project that a scaffolder copies.
    rule(Example, "template-*", AnyChild(&Named("package.json"))),
    // In a source tree the names below are features or packages, as in `com/example`.
    rule(Source, "*", Within(&Named("src java kotlin"))),
    rule(Source, "*", Within(&All(&[Named("app"), AnyChild(&Named("controllers models http"))]))),
    rule(Docs, "docs doc _docs _doc documentation", AnyChild(&Is(Docs))),
    rule(Docs, "docs doc documentation", MaxDepth(1)),
    rule(Docs, "document website", All(&[MaxDepth(1), Not(&AnyChild(&Code))])),
    rule(Example, "examples _examples samples demos", Always),
    rule(Example, "example _example sample demo playground", MaxDepth(3)),
];

/// A file that no rule fits is `Config`.
#[rustfmt::skip]
pub(super) const FILES: &[Rule] = &[
    rule(Asset, "*", Binary),
    rule(Generated, "*", Banner),
    rule(Generated, LOCK_FILES, Always),
    rule(Generated, "*.min.js *.min.css *.js.map *.css.map gradlew gradlew.* mvnw mvnw.*", Always),
    rule(Generated, "*.pb.go *.pb.cc *.pb.h *.pb.dart *_pb2.py *_pb2_grpc.py", Always),
    rule(Generated, "*.freezed.dart *.g.dart *.designer.cs", Always),

    rule(Test, "*", Any(&[RunAsTest, All(&[TestName, TestCode])])),
    rule(Test, "test_*", All(&[Code, Program])),

    // Code or plain text that only configures a tool.
    rule(Config, "setup.py noxfile.py configure.py conanfile.py requirements*.txt cmakelists.txt", Always),
    rule(Config, ".* package.swift *.gradle.kts gruntfile.js gulpfile.js plopfile.js karma.conf.js", Always),
    rule(Source, "app.config.ts database.config.ts", Always),
    rule(Config, "*.config.js *.config.mjs *.config.cjs *.config.ts *.config.mts", Always),
    rule(Docs, "readme.ru", Always),
    rule(Source, "*", Any(&[Code, All(&[Program, Not(&Named("*.*"))])])),
    rule(Docs, "*", Document),
];

/// Files that pin dependency versions.
pub(super) const LOCK_FILES: &str =
    "*.lock package-lock.json npm-shrinkwrap.json pnpm-lock.yaml bun.lockb go.sum go.work.sum";

/// Each sort of asset, in the plural, with its extensions.
#[rustfmt::skip]
pub(super) const ASSETS: &[(&str, &str)] = &[
    ("images", "png jpg jpeg gif webp avif bmp ico icns tif tiff svg psd heic graffle"),
    ("fonts", "woff woff2 ttf otf eot"),
    ("translation catalogues", "po mo pot xlf xliff arb qm"),
    ("media", "mp3 mp4 wav ogg flac webm mov avi m4a"),
    ("archives", "zip gz tgz bz2 xz zst 7z tar jar whl egg"),
    ("office documents", "pdf doc docx xls xlsx ppt pptx odt"),
    ("binary files", "so dylib dll exe o a class wasm node bin syso sqlite sqlite3 db"),
    ("binary files", "npy npz pkl parquet h5 onnx pt safetensors"),
];

const THIRD_PARTY: &str = "third_party third-party thirdparty 3rdparty _third_party";
const JVM_LANGUAGES: &str = "java kotlin scala groovy";
const MANIFESTS: &str = "\
    package.json deno.json cargo.toml go.mod pyproject.toml setup.py gemfile *.gemspec composer.json pom.xml \
    build.gradle build.gradle.kts build.sbt package.swift pubspec.yaml mix.exs cmakelists.txt meson.build \
    makefile makefile.am *.csproj *.sln *.cabal";

const IN_SRC: Evidence = Parent(&Named("src"));
const AT_PACKAGE_ROOT: Evidence = Any(&[MaxDepth(1), AnySibling(&Named(MANIFESTS))]);
const IS_PYTHON_PACKAGE: Evidence = AnyChild(&Named("__init__.py"));
/// A Python package beside a manifest may be the product itself.
const BESIDE_THE_PRODUCT: Evidence = All(&[AT_PACKAGE_ROOT, Not(&IS_PYTHON_PACKAGE)]);
const IS_SERVED: Evidence = Within(&Named("static assets public wwwroot"));
/// What comes along when someone else's code is copied in.
const HOLDS_COPIES: Evidence =
    AnyFile(&Any(&[Named("*.min.js *.min.css modules.txt autoload.php"), Licence]));

const HOLDS_NO_CODE: Evidence = Not(&AnyFile(&Code));
/// A test that lies beside its subject says that the folder holds product code.
const LONE_TEST: Evidence = All(&[Code, Any(&[Is(Test), TestCode]), Not(&BesideItsSubject)]);
const HOLDS_TEST: Evidence = AnyFile(&Any(&[LONE_TEST, Program]));
const HOLDS_TEST_OR_ITS_NAME: Evidence =
    Any(&[HOLDS_TEST, AnyFile(&All(&[TestName, Not(&BesideItsSubject)]))]);
const MOSTLY_TESTS: Evidence = MostCode(&LONE_TEST);
