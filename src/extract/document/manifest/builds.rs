//! Manifests that are programs or XML, of which patterns find the few literal parts that we need.

use super::{capture, captures};
use crate::{
    extract::document::xml,
    model::{Ecosystem, Manifest},
};

pub(super) fn maven(source: &str) -> Option<Manifest> {
    // Parents, dependencies and plugins have an `artifactId` too, so only the project's own children count.
    let mut manifest = Manifest { ecosystem: Ecosystem::Maven, ..Manifest::default() };
    let mut elements = xml::elements(source);
    elements.next().filter(|root| root.name == "project")?;
    for element in elements {
        match (element.depth, element.name) {
            (1, "artifactId") => manifest.name = element.text.to_owned(),
            (1, "description") => manifest.description = element.text.to_owned(),
            _ => {}
        }
    }
    Some(manifest)
}

pub(super) fn dotnet(file_name: &str, source: &str) -> Option<Manifest> {
    let name = file_name.trim_end_matches(".csproj").to_owned();
    let mut manifest = Manifest { ecosystem: Ecosystem::Dotnet, name, ..Manifest::default() };
    let mut elements = xml::elements(source);
    elements.next().filter(|root| root.name == "Project")?;
    for element in elements.filter(|element| element.depth == 2) {
        match element.name {
            "PackageId" if !element.text.contains('$') => manifest.name = element.text.to_owned(),
            "Description" | "PackageDescription" => manifest.description = element.text.to_owned(),
            "Using" if element.attribute("Alias").is_none() => {
                let namespaces = element.attribute("Include").unwrap_or_default();
                let namespaces = namespaces.split(';').map(str::trim).filter(|it| !it.is_empty());
                manifest.usings.extend(namespaces.map(String::from));
            }
            "IsPackable" => manifest.is_private = element.text.eq_ignore_ascii_case("false"),
            _ => {}
        }
    }
    Some(manifest)
}

pub(super) fn gradle(source: &str) -> Manifest {
    pattern!(DESCRIPTION = r#"(?m)^description *=? *(?:"([^"\n]+)"|'([^'\n]+)')"#);
    pattern!(
        TASK = r#"(?m)^(?:task +([A-Za-z0-9_]+)|tasks\.(?:register|create)(?:<[^>\n]*>)?\(["']([A-Za-z0-9_-]+))"#
    );
    Manifest {
        ecosystem: Ecosystem::Gradle,
        description: capture(&DESCRIPTION, source),
        scripts: captures(&TASK, source).collect(),
        ..Manifest::default()
    }
}

pub(super) fn gem(source: &str) -> Option<Manifest> {
    pattern!(NAME = r#"(?:\.name *= *|Specification\.new[ (]+)["']([A-Za-z0-9_.-]+)["']"#);
    pattern!(SUMMARY = r#"\.summary *= *(?:"([^"\n]+)"|'([^'\n]+)'|%[qQ]?\{([^}]+)\})"#);
    source.contains("Gem::Specification").then(|| Manifest {
        ecosystem: Ecosystem::Gem,
        name: capture(&NAME, source),
        description: capture(&SUMMARY, source),
        ..Manifest::default()
    })
}

pub(super) fn swift(source: &str) -> Option<Manifest> {
    pattern!(NAME = r#"Package\([ \t\n]*name: *"([^"\n]+)""#);
    let name = captures(&NAME, source).next()?;
    Some(Manifest { ecosystem: Ecosystem::Swift, name, ..Manifest::default() })
}

pub(super) fn cmake(source: &str) -> Manifest {
    pattern!(NAME = r#"(?m)^[ \t]*(?i-u:project) *\([ \t\n]*"?([A-Za-z0-9_.+-]+)"#);
    pattern!(DESCRIPTION = r#"(?m)^[ \t]*(?i-u:project) *\([^)]*DESCRIPTION[ \t\n]+"([^"]+)""#);
    pattern!(
        TARGET = r"(?m)^[ \t]*(?i-u:add_executable|add_custom_target) *\([ \t\n]*([A-Za-z0-9_.+-]+)[ \t\n)]"
    );
    pattern!(TESTING = r"(?m)^[ \t]*(?i-u:enable_testing *\(|include *\( *ctest *\))");
    // Either line gives the build a `test` target.
    let test = TESTING.is_match(source).then(|| "test".to_owned());
    Manifest {
        ecosystem: Ecosystem::CMake,
        name: capture(&NAME, source),
        description: capture(&DESCRIPTION, source),
        scripts: test.into_iter().chain(captures(&TARGET, source)).collect(),
        ..Manifest::default()
    }
}

/// Targets that are plain words: those with a dot or a slash are files, and `a := b` is a variable.
pub(super) fn make(source: &str) -> Manifest {
    pattern!(TARGET = r"(?m)^([a-z][A-Za-z0-9_-]*) *::?(?:[^:=\n]|$)");
    with_targets(&TARGET, source)
}

pub(super) fn just(source: &str) -> Manifest {
    pattern!(RECIPE = r"(?m)^@?([A-Za-z][A-Za-z0-9_-]*)(?: [^:\n]*)?:(?:[^=\n]|$)");
    with_targets(&RECIPE, source)
}

fn with_targets(pattern: &regex::Regex, source: &str) -> Manifest {
    Manifest {
        ecosystem: Ecosystem::Make,
        scripts: captures(pattern, source).collect(),
        ..Manifest::default()
    }
}
