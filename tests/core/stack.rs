//! The tables of signs and manifests, whose patterns compile only when a file needs them.

use pi_project_map::stack::{Mark, Platform, SignId};

use crate::support::facts;

#[test]
fn every_sign_compiles() {
    for sign in SignId::all() {
        if let Mark::Each(pattern) = sign.row().mark {
            let pattern = regex::bytes::Regex::new(&format!("(?m-u){pattern}")).unwrap();
            assert!(!pattern.is_match(b""), "{pattern}");
        }
    }
}

#[test]
fn each_manifest_gives_its_frameworks() {
    let cases = [
        ("Pipfile", "[packages]\nFlask = '*'\n", "Flask"),
        ("setup.py", "setup(install_requires=[\n    'fastapi>=0.1',\n])\n", "FastAPI"),
        ("setup.cfg", "[options]\ninstall_requires =\n    Django>=4\n", "Django"),
        ("requirements/base.txt", "# flask\nCelery==5\n", "Celery"),
        ("requirements-dev.txt", "flask\npytest\n", "pytest"),
        (
            "pom.xml",
            "<dependency><groupId>io.netty</groupId><scope>test</scope></dependency><groupId>io.vertx</groupId>",
            "Vert.x",
        ),
        ("gradle/libs.versions.toml", "room = { module = \"androidx.room:room-ktx\" }\n", "Room"),
        ("build.sbt", "\"org.http4s\" %% \"http4s-dsl\" % v\n", "http4s"),
        ("project.clj", "[ring/ring-core \"1.9\"]\n", "Ring"),
        ("a.gemspec", "s.add_dependency 'thor'\ns.add_development_dependency 'rails'\n", "Thor"),
        ("Podfile", "  pod 'Alamofire'\n", "Alamofire"),
        ("pubspec.yaml", "dependencies:\n  flutter_bloc: ^8\n", "Bloc"),
        ("CMakeLists.txt", "project(a)\nfind_package(Qt6 REQUIRED)\n", "Qt"),
        ("meson.build", "project('a')\ndependency('gtk4')\n", "GTK"),
        ("configure.ac", "PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2])\n", "GLib"),
        ("build.zig", "const unit = b.addTest(.{});\n", "Zig test"),
        ("MODULE.bazel", "bazel_dep(name = \"googletest\")\n", "GoogleTest"),
        ("a.cabal", "  build-depends: base\n    , servant-server >= 0.19\n", "Servant"),
        ("DESCRIPTION", "Package: a\nImports:\n    shiny (>= 1.0),\n", "Shiny"),
    ];
    for (file, source, expected) in cases {
        let setup = facts(file, source).setup.unwrap_or_default();
        assert_eq!(
            setup.frameworks.iter().map(|it| it.row().label).collect::<Vec<_>>(),
            [expected],
            "{file}"
        );
    }
}

#[test]
fn only_the_top_of_a_cmake_build_is_a_part() {
    let platform = |source: &str| facts("CMakeLists.txt", source).setup?.platform;
    assert_eq!([platform("project(a)\n"), platform("add_library(a a.c)\n")], [Some(Platform::Native), None]);
}

#[test]
fn a_setting_of_tox_may_open_its_section() {
    let steps = |source: &str| facts("tox.ini", source).setup.unwrap_or_default().steps.len();
    assert_eq!(steps("[testenv]\ncommands = pytest\n"), 1);
    assert_eq!(steps("[testenv]\ndeps = pytest\ncommands =\n    pytest\n"), 1);
}
