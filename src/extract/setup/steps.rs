//! What CI workflows run, and what guides for contributors say to run.

use serde_json::Value;

use super::{calls::calls, shell};
use crate::{
    extract::values,
    language::{Class, class_of, fits},
    model::{Call, Effect, Scope},
    text::path,
};

const MAX_STEPS: usize = 200;

const CI_FILES: &str = ".gitlab-ci.yml .travis.yml azure-pipelines.yml .drone.yml .woodpecker.y*ml bitbucket-pipelines.yml .cirrus.yml";
const CI_FOLDERS: &str =
    ".github/workflows .gitea/workflows .forgejo/workflows .circleci .gitlab* .woodpecker .buildkite";
/// The keys under which CI services keep commands, and the directory to run them in.
const COMMAND_KEYS: &str = "run script command commands bash *_script";
const DIRECTORY_POINTERS: [&str; 4] =
    ["/working-directory", "/working_directory", "/workingDirectory", "/defaults/run/working-directory"];
const GUIDES: &str =
    "readme contributing* agents claude develop* hacking building build testing tests copilot-instructions";

/// The steps of the file at `file`, if it is a workflow or a guide.
pub(super) fn read(file: &str, source: &str) -> Vec<Call> {
    let name = path::name(file);
    let mut steps = Vec::new();
    match path::extension(file) {
        "yml" | "yaml" if fits(file, CI_FILES) || fits(path::parent(file), CI_FOLDERS) => {
            workflow(&values::parse(file, source), "", &mut steps);
        }
        "ini" if name == "tox.ini" => steps = tox(source),
        _ if class_of(file) == Some(Class::Prose) && fits(path::stem(file), GUIDES) => steps = guide(source),
        _ => {}
    }
    let mut distinct = Vec::new();
    for step in steps {
        if step.scope != Scope::Any && distinct.len() < MAX_STEPS && !distinct.contains(&step) {
            distinct.push(step);
        }
    }
    distinct
}

fn run(text: &str, directory: &str) -> Vec<Call> {
    let mut commands = shell::commands(text);
    commands.retain(|words| words[0] == "cd" || shell::effect(words) == Effect::Local);
    calls(&commands, directory)
}

fn workflow(node: &Value, directory: &str, steps: &mut Vec<Call>) {
    let own = DIRECTORY_POINTERS.iter().find_map(|pointer| node.pointer(pointer)?.as_str());
    let directory = own.unwrap_or(directory);
    values::items(node).for_each(|item| workflow(item, directory, steps));
    for (key, value) in values::fields(node) {
        if fits(key, COMMAND_KEYS) && !value.is_object() {
            steps.extend(run(&values::strings(value).join("\n"), directory));
        } else {
            workflow(value, directory, steps);
        }
    }
}

/// The commands of tox's default environment.
fn tox(source: &str) -> Vec<Call> {
    let section =
        source.split_once("[testenv]\n").unwrap_or_default().1.split("\n[").next().unwrap_or_default();
    let setting = |key: &str| {
        let mut lines = section.lines();
        let first =
            lines.find_map(|line| line.trim_start().strip_prefix(key)?.trim_start().strip_prefix('='))?;
        let lines = std::iter::once(first).chain(lines.take_while(|line| line.starts_with([' ', '\t'])));
        Some(lines.collect::<Vec<_>>().join("\n").replace("{envpython}", "python"))
    };
    run(&setting("commands").unwrap_or_default(), setting("changedir").unwrap_or_default().trim())
}

/// The commands in blocks of code and between backticks. A `cd` holds to the end of its block.
fn guide(source: &str) -> Vec<Call> {
    let (mut steps, mut block, mut is_fenced) = (Vec::new(), String::new(), false);
    for line in source.lines().chain(["."]) {
        let text = line.trim_start();
        let is_fence = text.starts_with("```") || text.starts_with("~~~");
        is_fenced ^= is_fence;
        if !is_fence
            && (is_fenced || line.starts_with("   ") && !text.contains('`') || line.starts_with('\t'))
        {
            block.extend([text.trim_start_matches(['$', '>', '%']), "\n"]);
        } else if !text.is_empty() {
            steps.extend(run(&std::mem::take(&mut block), ""));
            let spans = text.split('`').filter(|_| !is_fence && text.contains('`'));
            steps.extend(
                spans
                    .skip(1)
                    .filter(|span| span.contains(' ') && !span.starts_with(' '))
                    .flat_map(|span| run(span, "")),
            );
        }
    }
    steps
}
