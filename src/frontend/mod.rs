//! Each front end reads a request, calls one operation and prints the result.

pub mod board;
pub mod cli;
pub mod hook;
pub mod mcp;
pub mod watch;
