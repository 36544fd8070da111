//! The `milestone` program.

fn main() -> std::process::ExitCode {
    handoffs::milestone_main()
}
