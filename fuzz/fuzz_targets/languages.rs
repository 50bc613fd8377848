//! The languages that tree-sitter parses, our token passes before and after it, and the readers of tokens.

#![no_main]

#[rustfmt::skip]
const PATHS: [&str; 34] = [
    "a.py", "a.go", "a.rs", "a.c", "a.cpp", "a.h", "a.java", "a.kt", "a.cs", "a.rb", "a.php", "a.swift", "a.sh", "a.dart",
    "a.ex", "a.scala", "a.lua", "a.zig", "a.m", "a.hs", "a.r", "a.jl", "a.ps1", "a.sol", "a.groovy", "a.sql", "a.prisma",
    "a.proto", "a.graphql", "a.tf", "a.scss", "a.ino", "a.ipynb", "config/routes/a.rb",
];

libfuzzer_sys::fuzz_target!(|data: &[u8]| pi_project_map_fuzz::check_extraction(&PATHS, data));
