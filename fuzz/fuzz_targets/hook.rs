//! Any input to a hook is either passed over or a bounded event, whatever a shell has put around it.

#![no_main]

use pi_project_map::{Agent, HookEvent};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for agent in [Agent::Claude, Agent::Codex, Agent::Gemini, Agent::Cursor, Agent::Opencode] {
        let Some(event) = HookEvent::read(agent, data) else { continue };
        assert!(event.folders.iter().all(|folder| folder.is_absolute()));
        assert!(event.session.starts_with(&agent.name()));
        assert!(event.files.len() <= 100);
        assert!(!event.text.contains("</hook_context>"));
        let wrapped = ["\u{feff}".as_bytes(), data, b"\r\n{"].concat();
        assert_eq!(HookEvent::read(agent, &wrapped[..]), Some(event));
    }
});
