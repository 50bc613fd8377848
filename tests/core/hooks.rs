//! What is read from an agent's event, and how typed paths are spelt on Windows.

use std::io::{self, Read};

use pi_project_map::{Agent, HookEvent, Moment, text::path::with_drive};

fn read(agent: Agent, event: &str) -> Option<HookEvent> {
    HookEvent::read(agent, event.as_bytes())
}

#[test]
fn an_event_is_read_without_waiting_for_the_end_of_the_input() {
    struct Hangs;
    impl Read for Hangs {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            panic!("read past the event")
        }
    }
    let event = "\u{feff}{\"hook_event_name\":\r\n\"UserPromptSubmit\",\"prompt\":\"cut \\ud83d\",\"other\":\"\\ud83d\"}";
    let event = HookEvent::read(Agent::Claude, event.as_bytes().chain(Hangs)).unwrap();
    assert_eq!(event.moment, Moment::Prompt);
    assert!(event.text.starts_with("cut \u{fffd}"), "{:?}", event.text);
}

#[test]
fn only_the_files_of_tools_that_write_are_taken() {
    let patch = r"*** Begin Patch\r\n*** Update File: a b.ts\r\n+*** Update File: quoted.ts\n*** Delete File: c.ts\n*** Add File: d.ts";
    let event = format!(
        r#"{{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{{"command":"{patch}"}}}}"#
    );
    assert_eq!(read(Agent::Codex, &event).unwrap().files, ["a b.ts", "c.ts"]);

    let call = |tool: &str| format!(r#"{{"tool_name":"{tool}","tool_input":{{"file_path":"{tool}.ts"}}}}"#);
    let batch = |calls: &[String]| {
        format!(r#"{{"hook_event_name":"PostToolBatch","tool_calls":[{}]}}"#, calls.join(","))
    };
    assert_eq!(read(Agent::Claude, &batch(&[call("Read"), call("Edit")])).unwrap().files, ["Edit.ts"]);
    assert_eq!(read(Agent::Claude, &batch(&[call("Read")])), None);
}

#[test]
fn a_tool_counts_whatever_its_arguments_hold() {
    for (input, files) in [
        (r#"{"file_path":"a.ts","new_string":"cut \ud83d"}"#, &["a.ts"][..]),
        (r#"{"command":"*** Update File: a.ts\n+cut \ud83d"}"#, &["a.ts"]),
        (r#"{"command":["sh","-c","true"],"path":null}"#, &[]),
        (r#""cut \ud83d""#, &[]),
    ] {
        let event = format!(r#"{{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{input}}}"#);
        assert_eq!(read(Agent::Claude, &event).expect(input).files, files, "{input}");
    }
}

#[test]
fn a_prompt_is_what_the_user_wrote() {
    let prompt =
        r#"{"hook_event_name":"BeforeAgent","prompt":"<hook_context>the block</hook_context>\n\nFix it"}"#;
    assert_eq!(read(Agent::Gemini, prompt).unwrap().text, "Fix it");
    let notice = r#"{"hook_event_name":"UserPromptSubmit","source":"system","prompt":"A task has ended"}"#;
    assert_eq!(read(Agent::Claude, notice), None);
}

#[test]
fn a_shells_drive_paths_are_spelt_for_windows() {
    for typed in ["/c/src/a.ts", "/C/src/a.ts", "/mnt/c/src/a.ts", "/cygdrive/c/src/a.ts", "/c:/src/a.ts"] {
        assert_eq!(with_drive(typed).as_deref(), Some(r"C:\src\a.ts"), "{typed}");
    }
    assert_eq!(with_drive("/d").as_deref(), Some(r"D:\"));
    for typed in ["c/src", "/src/a.ts", "//c/share", r"/c/src\a.ts", "/mnt/data/a.ts", "/1/a", "/é/a", "/"] {
        assert_eq!(with_drive(typed), None, "{typed}");
    }
}
