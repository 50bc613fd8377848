//! Scripts: error recovery and the readers.

#![no_main]

#[rustfmt::skip]
const PATHS: [&str; 10] = [
    "a.ts", "a.tsx", "a.js", "a.d.ts", "a.vue", "a.svelte", "a.astro",
    "app/[id]/route.ts", "pages/api/a.js", "src/routes/+page.server.ts",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| pi_project_map_fuzz::check_extraction(&PATHS, data));
