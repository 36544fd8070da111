//! The one error type: a stable code for programs and a sentence for people.

use serde::Serialize;
use std::{io, path::Path};

/// What kind of failure it was. The names appear in `--json` output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    Settings,
    NotFound,
    Ambiguous,
    Invalid,
    NothingToDo,
    Conflict,
    Locked,
    Recovery,
    Io,
    Git,
}

/// A failure, with its cause and what to do about it.
#[derive(Clone, Debug, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    pub(crate) code: Code,
    pub(crate) message: String,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
    }

    pub fn fail<T>(self, message: impl Into<String>) -> Result<T> {
        Err(self.error(message))
    }
}

/// Adds the action and the path to an I/O failure.
pub trait Doing<T> {
    fn doing(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            let remedy = match cause.kind() {
                io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                    "; check its permissions"
                }
                io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
                    "; free some space and try again"
                }
                io::ErrorKind::NotFound => "; check the path",
                _ => "",
            };
            Code::Io.error(format!("cannot {action} {}: {cause}{remedy}", path.display()))
        })
    }
}
