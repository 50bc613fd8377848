//! Scripts: error recovery and the readers.

#![no_main]

const PATHS: [&str; 6] = ["a.ts", "a.tsx", "a.js", "a.d.ts", "a.vue", "a.svelte"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| pi_project_map_fuzz::check_extraction(&PATHS, data));
