//! The one error type: a kind for programs, and a cause and a hint for people.

use serde::{Serialize, Serializer, ser::SerializeStruct};
use std::{fmt, io, path::Path};

/// What kind of failure it was. The names appear in `--json` output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Usage,
    Settings,
    NotFound,
    Ambiguous,
    Invalid,
    #[serde(rename = "invalid")]
    ParentCycle,
    NothingToDo,
    Conflict,
    Locked,
    Recovery,
    Io,
    Git,
}

/// A failure, with its cause and what to do about it.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    pub(crate) code: Code,
    cause: String,
    hint: Option<String>,
    /// What became of the change that the failure interrupted.
    outcome: Option<String>,
    source: Option<io::Error>,
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    pub fn error(self, cause: impl Into<String>) -> Error {
        Error { code: self, cause: cause.into(), hint: None, outcome: None, source: None }
    }

    pub fn fail<T>(self, cause: impl Into<String>) -> Result<T> {
        Err(self.error(cause))
    }

    /// Fails, and says what to do about it.
    pub fn hinted<T>(self, cause: impl Into<String>, hint: impl Into<String>) -> Result<T> {
        Err(self.error(cause).hint(hint))
    }
}

impl Error {
    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }

    pub fn outcome(self, outcome: String) -> Self {
        Self { outcome: Some(outcome), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = self.hint.iter().fold(self.cause.clone(), |cause, hint| cause + "; " + hint);
        match &self.outcome {
            Some(outcome) => write!(f, "{}. {outcome}", text.trim_end_matches('.')),
            None => f.write_str(&text),
        }
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Error", 2)?;
        fields.serialize_field("code", &self.code)?;
        fields.serialize_field("message", &self.to_string())?;
        fields.end()
    }
}

/// Adds the action and the path to an I/O failure.
pub trait Doing<T> {
    fn doing(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> Doing<T> for io::Result<T> {
    fn doing(self, action: &str, path: &Path) -> Result<T> {
        use io::ErrorKind::*;
        self.map_err(|source| {
            let hint = match source.kind() {
                PermissionDenied | ReadOnlyFilesystem => Some("check its permissions"),
                StorageFull | QuotaExceeded => Some("free some space and try again"),
                NotFound => Some("check the path"),
                _ => None,
            };
            let error = Code::Io.error(format!("cannot {action} {}: {source}", path.display()));
            Error { hint: hint.map(str::to_owned), source: Some(source), ..error }
        })
    }
}
