//! Imports that only a config, a pattern or a convention explains.

use std::path::Path;

use pi_project_map::{graph::Edges, store::Store};

use crate::support::{dependencies, facts, snapshot_in};

/// Checks that the first of `sources` depends on `expected`, and that relinking holds as each file comes or goes.
#[track_caller]
fn check(sources: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(dependencies(sources, sources[0].0), expected);
    // A folder's first file relinks everything, which would prove nothing.
    let neighbours: Vec<_> = (sources.iter())
        .filter_map(|(path, _)| {
            let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
            Some(format!("{folder}zz.{}", name.rsplit_once('.')?.1))
        })
        .collect();
    let mut whole: Vec<_> = neighbours.iter().map(|path| (path.as_str(), "")).collect();
    whole.sort_unstable();
    whole.dedup();
    whole.extend(sources);
    let mut store = Store::temporary(Path::new(""));
    for (absent, _) in sources {
        let fewer: Vec<_> = whole.iter().copied().filter(|(path, _)| path != absent).collect();
        let emptied: Vec<_> = fewer.iter().copied().chain([(*absent, "")]).collect();
        for state in [&fewer, &whole, &emptied, &whole] {
            let snapshot = snapshot_in(&mut store, state, &[]);
            assert_eq!(snapshot.graph.edges, Edges::resolve(&snapshot.files), "around {absent}");
        }
    }
}

#[test]
fn a_tsconfig_extends_a_file_of_any_name() {
    check(
        &[
            ("web/a.ts", "import '@/b';\nimport 'shared/c';"),
            ("web/tsconfig.json", r#"{"extends": "@acme/config/next.json"}"#),
            ("config/package.json", r#"{"name": "@acme/config"}"#),
            ("config/next.json", r#"{"extends": "./base.json"}"#),
            ("config/base.json", r#"{"compilerOptions": {"paths": {"shared/*": ["../lib/*"]}}}"#),
            ("lib/c.ts", ""),
        ],
        &["lib/c.ts"],
    );
}

#[test]
fn a_module_leads_to_its_file_for_each_platform() {
    let files = [
        ("app/a.tsx", "import './Map'; import './Row'; import './Sheet';"),
        ("app/Map.android.tsx", ""),
        ("app/Map.ios.tsx", ""),
        ("app/Row.tsx", ""),
        ("app/Row_tv.tsx", ""),
        ("app/Row.web.tsx", ""),
        ("app/Sheet/index.ios.tsx", ""),
    ];
    check(&files, &["app/Row.tsx"]);
    check(
        &[&files[..], &[("tsconfig.json", r#"{"compilerOptions": {"moduleSuffixes": ["_tv", ""]}}"#)]]
            .concat(),
        &["app/Row.tsx", "app/Row_tv.tsx"],
    );
    check(
        &[&files[..], &[("package.json", r#"{"dependencies": {"react-native": "1"}}"#)]].concat(),
        &[
            "app/Map.android.tsx",
            "app/Map.ios.tsx",
            "app/Row.tsx",
            "app/Row.web.tsx",
            "app/Sheet/index.ios.tsx",
        ],
    );
}

#[test]
fn root_dirs_are_one_folder() {
    check(
        &[
            ("src/views/a.ts", "import './types';"),
            ("tsconfig.json", r#"{"compilerOptions": {"rootDirs": ["src", "made"]}}"#),
            ("made/views/types.ts", ""),
        ],
        &["made/views/types.ts"],
    );
}

#[test]
fn packages_go_by_the_names_that_their_users_give_them() {
    check(
        &[
            ("app/a.ts", "import 'ui'; import 'db/pool'; import 'events'; import 'stripe';"),
            (
                "app/package.json",
                r#"{"name": "stripe", "dependencies": {"ui": "workspace:@acme/ui@*", "db": "file:../store", "stripe": "9"}}"#,
            ),
            ("app/index.ts", ""),
            ("kit/package.json", r#"{"name": "@acme/ui", "main": "compiled/start.js"}"#),
            ("kit/tsconfig.json", r#"{"compilerOptions": {"outDir": "compiled", "rootDir": "code/ts"}}"#),
            ("kit/code/ts/start.ts", ""),
            ("store/package.json", "{}"),
            ("store/pool.js", ""),
            ("events/package.json", r#"{"name": "events"}"#),
            ("events/index.js", ""),
        ],
        &["kit/code/ts/start.ts", "store/pool.js"],
    );
}

#[test]
fn bundlers_and_import_maps_declare_aliases() {
    let files = [("src/a.js", "import 'kit/days'; import 'kitchen';"), ("src/tools/days.js", "")];
    for config in [
        ("build/webpack.base.js", "module.exports = { resolve: { alias: { kit: resolve('src/tools') } } }"),
        (
            "build/webpack.dev.js",
            "const src = path.join(__dirname, '../src'); c.resolve.alias['kit'] = `${src}/tools`",
        ),
        (
            "vite.config.ts",
            "const alias = [{ find: 'kit', replacement: url(new URL('./src/tools', import.meta.url)) }]; export default { resolve: { alias } }",
        ),
        (
            "vue.config.js",
            "exports.chain = (c) => c.resolve.alias.set('x', 'y').set('kit', __dirname + '/src/tools')",
        ),
        ("deno.jsonc", r#"{"imports": {"kit/": "./src/tools/", "kitchen": "npm:kitchen"}}"#),
    ] {
        check(&[&files[..], &[config]].concat(), &["src/tools/days.js"]);
    }
    let exact = ("webpack.config.js", "module.exports = { resolve: { alias: { kit$: '/src/tools' } } }");
    check(&[&files[..], &[exact]].concat(), &[]);
    check(
        &[
            ("web/a.ts", "import '@acme/sum';"),
            ("sum/deno.json", r#"{"name": "@acme/sum", "exports": "./add.ts"}"#),
            ("sum/add.ts", ""),
        ],
        &["sum/add.ts"],
    );
}

#[test]
fn patterns_lead_to_the_files_that_they_fit() {
    let files = ["src/p/a.ts", "src/p/b.vue", "src/p/c/index.ts", "src/p/notes.md"].map(|path| (path, ""));
    let cases: [(_, &[_]); 8] = [
        ("import.meta.glob('./p/*.{ts,vue}')", &["src/p/a.ts", "src/p/b.vue"]),
        ("import.meta.glob(['/src/p/**/*.ts', '!**/a.ts'])", &["src/p/c/index.ts"]),
        ("import(`@/p/${name}.vue`)", &["src/p/b.vue"]),
        ("require('./p/' + name)", &["src/p/a.ts", "src/p/b.vue", "src/p/c/index.ts"]),
        (r"require.context('./p', false, /\.(md|tsx?)$/)", &["src/p/a.ts", "src/p/notes.md"]),
        ("import(`${folder}/a.ts`); import(`../${name}`)", &[]),
        (
            "vi.mock('./p/a'); jest.requireActual('./p/c'); db.mock('./p/b')",
            &["src/p/a.ts", "src/p/c/index.ts"],
        ),
        ("/// <reference path=\"p/a.ts\" />\nlet x", &["src/p/a.ts"]),
    ];
    for (source, expected) in cases {
        check(&[&[("src/main.ts", source)], &files[..]].concat(), expected);
    }
}

#[test]
fn nuxt_offers_components_and_composables_unasked() {
    let files = [
        (
            "pages/a.vue",
            "<script setup>import '~~/lib/x'; useCart(); useTax()</script>\n\
             <template><shop-row/><LazyUIChart /><ShopCart>x</ShopCart><Hidden/></template>",
        ),
        ("components/UIChart.client.vue", ""),
        ("components/deep/Hidden.vue", ""),
        ("components/shop/Row.vue", ""),
        ("components/shop/ShopCart.vue", ""),
        ("composables/cart.ts", "export const useCart = () => 1"),
        ("composables/useTax.ts", "export default () => 1"),
        ("lib/x.ts", ""),
    ];
    check(&files, &["lib/x.ts"]);
    let linked: Vec<_> = files[1..].iter().map(|it| it.0).filter(|it| !it.contains("Hidden")).collect();
    check(&[&files[..], &[("nuxt.config.ts", "export default {}")]].concat(), &linked);
}

#[test]
fn python_follows_pytest_and_setuptools() {
    let files = [("t/test_a.py", "import helpers"), ("t/support/helpers.py", "")];
    for config in [
        ("pytest.ini", "[pytest]\npythonpath = . t/support"),
        ("setup.cfg", "[tool:pytest]\npythonpath =\n  t/support"),
        ("pyproject.toml", "[tool.pytest.ini_options]\npythonpath = ['t/support']"),
    ] {
        check(&[&files[..], &[config]].concat(), &["t/support/helpers.py"]);
    }
    let files = [("run.py", "from acme.db import x"), ("lib/db.py", "")];
    for config in [
        ("pyproject.toml", "[tool.setuptools.package-dir]\nacme = 'lib'"),
        ("setup.py", "setup(package_dir={'acme': 'lib'})"),
    ] {
        check(&[&files[..], &[config]].concat(), &["lib/db.py"]);
    }
}

#[test]
fn a_python_module_named_after_a_library_does_not_hide_it() {
    let user = ("jobs/send.py", "import redis");
    check(&[user, ("jobs/redis.py", "")], &["jobs/redis.py"]);
    check(&[user, ("jobs/redis.py", "from redis import Redis")], &[]);
    check(&[user, ("jobs/redis.py", ""), ("requirements/base.txt", "Redis[hiredis]>=5")], &[]);
    check(&[user, ("jobs/redis.py", ""), ("pyproject.toml", "[project]\ndependencies = ['redis']")], &[]);
}

#[test]
fn rust_follows_workspace_names_includes_and_paths() {
    check(
        &[
            (
                "app/src/net.rs",
                "use short::Id;\ninclude!(\"table.rs\");\nmod os { #[path = \"bsd.rs\"] mod imp; }",
            ),
            ("Cargo.toml", "[workspace.dependencies]\nshort = { package = 'acme-ids', path = 'ids' }"),
            ("app/Cargo.toml", "[package]\nname = 'app'\n[dependencies]\nshort.workspace = true"),
            ("app/src/bsd.rs", ""),
            ("app/src/net/os/bsd.rs", ""),
            ("app/src/table.rs", ""),
            ("ids/Cargo.toml", "[package]\nname = 'acme-ids'"),
            ("ids/src/lib.rs", ""),
        ],
        &["app/src/net/os/bsd.rs", "app/src/table.rs", "ids/src/lib.rs"],
    );
}

#[test]
fn go_follows_a_workspace_and_a_package_of_another_name() {
    check(
        &[
            ("app/main.go", "package main\nimport \"x.io/kit/strs\"\nfunc main() { textual.Trim() }"),
            ("app/go.mod", "module app"),
            ("go.work", "use ./app\nreplace x.io/kit => ./fork"),
            ("fork/strs/pad.go", "package textual\nfunc Pad() {}"),
            ("fork/strs/trim.go", "package textual\nfunc Trim() {}"),
        ],
        &["fork/strs/trim.go"],
    );
}

#[test]
fn java_and_kotlin_name_each_other_in_full() {
    let files = [
        ("k/dates.kt", "package org.acme.time\nfun today() = 1"),
        ("j/Limits.java", "package org.acme.rules;\npublic class Limits { public static int MAX; }"),
    ];
    let cases: [(_, &[_]); 4] = [
        (("A.java", "import org.acme.time.DatesKt;\nclass A {}"), &["k/dates.kt"]),
        (("A.java", "class A { int f() { return org.acme.rules.Limits.MAX; } }"), &["j/Limits.java"]),
        (
            ("A.kt", "fun f() = org.acme.time.today() + org.acme.rules.Limits.MAX"),
            &["j/Limits.java", "k/dates.kt"],
        ),
        (("A.kt", "fun f() = my().org.acme.time.today()"), &[]),
    ];
    for (user, expected) in cases {
        check(&[&[user], &files[..]].concat(), expected);
    }
}

#[test]
fn a_dotnet_project_opens_namespaces_in_all_its_files() {
    check(
        &[
            ("web/A.cs", "namespace Web; class A { Cart c; Tax t; Far f; }"),
            (
                "web/Web.csproj",
                r#"<Project><ItemGroup><Using Include="Shop"/><Using Include="Away" Alias="W"/></ItemGroup></Project>"#,
            ),
            (
                "Directory.Build.props",
                r#"<Project><ItemGroup><Using Include="Money"/></ItemGroup></Project>"#,
            ),
            ("lib/Cart.cs", "namespace Shop; public class Cart {}"),
            ("lib/Far.cs", "namespace Away; public class Far {}"),
            ("lib/Tax.cs", "namespace Money; public class Tax {}"),
        ],
        &["lib/Cart.cs", "lib/Tax.cs"],
    );
}

#[test]
fn ruby_requires_a_path_made_from_its_own() {
    for path in [
        "File.expand_path('../../env/boot', __FILE__)",
        "File.expand_path('../env/boot', __dir__)",
        "File.join(File.dirname(__FILE__), '..', 'env', 'boot')",
        "File.dirname(__FILE__) + '/../env/boot'",
    ] {
        check(&[("bin/a.rb", &format!("require {path}")), ("env/boot.rb", "")], &["env/boot.rb"]);
    }
}

#[test]
fn a_wrapper_is_an_alias_of_what_it_wraps_and_a_factory_is_not() {
    let aliases = |source: &str| {
        let source = format!("{source}\nfunction Row() {{}}\nfunction load() {{}}\nconst Colors = {{}};");
        let definitions = facts("a.tsx", &source).definitions.into_iter();
        definitions
            .filter_map(|it| Some(format!("{}={}", it.name, it.alias_of?)))
            .collect::<Vec<_>>()
            .join(" ")
    };
    for (source, expected) in [
        ("export default observer(Row)", "default=Row"),
        ("export default traced({ name: 'x' })(load)", "default=load"),
        ("export default React.memo(withTheme(Row), isSame) as X", "default=Row"),
        ("module.exports = retrying(load)", "default=load"),
        ("const Fast = memo(Row); export default connect(pick)(Fast)", "Fast=Row default=Fast"),
        ("const Box = styled.div``; export const Moving = createAnimatedComponent(Box)", "Moving=Box"),
        ("export default createStore(load)", ""),
        ("export default new Router(Row)", ""),
        ("export default Object.freeze(Colors)", ""),
        ("export const Loader = schedule(load), fast = memo(Row), Other = memo(Imported)", ""),
    ] {
        assert_eq!(aliases(source), expected, "{source}");
    }
}
