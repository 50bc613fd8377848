//! The `project-map` executable: the command line, the MCP server and the parser process.

fn main() -> std::process::ExitCode {
    pi_project_map::run_executable()
}
