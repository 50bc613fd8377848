//! What CI workflows run, and what guides for contributors say to run.

use serde_json::Value;

use super::{
    calls::{calls, here},
    shell,
};
use crate::{
    extract::values,
    language::{Class, class_of, fits},
    model::{Call, Effect, Scope, Target},
    stack::ToolId,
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

/// After a command that is warned of, these make the warning hold only sometimes.
const CONDITIONS: &str =
    "after as at before during for from if in inside on outside unless until when while with without yet";

/// The steps of the file at `file`, if it is a workflow or a guide, and the commands that it says not to run.
pub(super) fn read(file: &str, source: &str) -> (Vec<Call>, Vec<Call>) {
    let name = path::name(file);
    let (mut steps, mut refusals) = (Vec::new(), Vec::new());
    match path::extension(file) {
        "yml" | "yaml" if fits(file, CI_FILES) || fits(path::parent(file), CI_FOLDERS) => {
            workflow(&values::parse(file, source), "", &mut steps);
        }
        "ini" if name == "tox.ini" => steps = tox(source),
        _ if class_of(file) == Some(Class::Prose) && fits(path::stem(file), GUIDES) => {
            (steps, refusals) = guide(source)
        }
        _ => {}
    }
    (first_placed(steps), first_placed(refusals))
}

/// The first distinct `steps` of which we know where they run.
fn first_placed(steps: Vec<Call>) -> Vec<Call> {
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

/// The commands in blocks of code and between backticks: those to run, and those not to. A `cd` holds to the end of
/// its block.
fn guide(source: &str) -> (Vec<Call>, Vec<Call>) {
    let (mut refusals, mut previous) = (Vec::new(), "");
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
            let pieces: Vec<_> = text.split('`').filter(|_| !is_fence).collect();
            let mut is_forbidden = false;
            for (at, &span) in pieces.iter().enumerate().skip(1) {
                // A sentence may begin on the line above.
                let before = if at == 1 && pieces[0].is_empty() { previous } else { pieces[at - 1] };
                let after = pieces.get(at + 1).copied().unwrap_or_default();
                if at % 2 == 1 {
                    is_forbidden =
                        forbids(before) || is_forbidden && fits(before.trim_matches([' ', ',']), "or nor /");
                    if let Some(rest) = if is_forbidden { Some(after) } else { after_failure(after) } {
                        refusals.extend(refused(span, rest));
                        continue;
                    }
                }
                if span.contains(' ') && !span.starts_with(' ') {
                    steps.extend(run(span, ""));
                }
            }
        }
        previous = text;
    }
    (steps, refusals)
}

/// Whether `text` ends in words such as "do not run".
fn forbids(text: &str) -> bool {
    pattern!(
        WORDS = r"(?i-u)(?:(?:\b(?:do|must|should)[ *_]+not|\b(?:don|mustn|shouldn)(?u:['’])t|\bnever)[ *_]+(?:run|use|call|invoke)|\bavoid(?: running| using)?)(?: plain| bare| raw)?[ *_]*$"
    );
    WORDS.is_match(text)
}

/// The rest of `text`, if it starts with words such as "will not work".
fn after_failure(text: &str) -> Option<&str> {
    pattern!(WORDS = r"^[ *_]*(?:directly |alone )?(?i-u:will not|won't|does not|doesn't)[ *_]+work");
    Some(&text[WORDS.find(text)?.end()..])
}

/// What a warning against `command` rules out, given the `rest` of its sentence.
fn refused(command: &str, rest: &str) -> Vec<Call> {
    let mut words = rest.split([' ', '*', '_']).filter(|word| !word.is_empty() && *word != "directly");
    // Most flags are not kept, so a warning against one would be taken for one against its tool.
    if command.contains(" -") || words.next().is_some_and(|word| fits(word, CONDITIONS)) {
        return Vec::new();
    }
    match ToolId::all().find(|tool| tool.row().spelled == command) {
        Some(tool) => vec![here(Target::Tool { tool, options: Vec::new(), paths: Vec::new() })],
        None => run(command, ""),
    }
}
