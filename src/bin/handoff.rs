//! The `handoff` program.

fn main() -> std::process::ExitCode {
    handoffs::handoff_main()
}
