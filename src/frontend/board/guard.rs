//! Who may use the board. Any page in the user's browser can send requests to this machine.

use crate::model::{Code, Result};
use axum::http::{HeaderMap, Method, header};

/// 128 random bits, in hex.
pub fn secret() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes)
        .map_err(|error| Code::Io.error(format!("cannot make a token: {error}")))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

pub struct Guard {
    pub port: u16,
    /// In every address. A cookie would also be sent to every other port of this machine.
    pub token: String,
}

impl Guard {
    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }

    /// Takes the same time wherever the two differ.
    fn is_token(&self, given: &str) -> bool {
        let difference = given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b));
        given.len() == self.token.len() && difference == 0
    }

    /// Why a request is refused, if it is.
    pub fn refusal(
        &self,
        method: &Method,
        headers: &HeaderMap,
        token: &str,
    ) -> Option<&'static str> {
        let value = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let is_from_here = match value(header::ORIGIN) {
            Some(origin) => origin.strip_prefix("http://").is_some_and(|host| self.is_own(host)),
            // Browsers name the origin of every request that can change something.
            None => matches!(*method, Method::GET | Method::HEAD),
        };
        if !value(header::HOST).is_some_and(|host| self.is_own(host)) {
            Some("The board answers only at 127.0.0.1 and localhost.")
        } else if !is_from_here {
            Some("The board takes requests only from its own pages.")
        } else if !self.is_token(token) {
            Some(
                "The token is missing, or is that of an earlier run. Open the address that `handoff board` printed.",
            )
        } else {
            None
        }
    }
}
