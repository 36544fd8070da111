//! The `handoff` program.

// A large store is a million small strings, and the system's allocator would take most of the time.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    handoffs::handoff_main()
}
