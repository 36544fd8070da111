//! The only module that knows which YAML parser is used.

use serde_json::Value;
use serde_saphyr::Error;

const MOST_DEPTH: usize = 32;

/// Why a block is not YAML.
pub struct Fault {
    /// Within the block, from 1.
    pub line: u32,
    pub message: String,
    /// It is too deep or expands too far, rather than mistyped.
    pub over_limit: bool,
}

fn is_over_limit(error: &Error) -> bool {
    if let Error::AliasError { error, .. } = error.without_snippet() {
        return is_over_limit(error);
    }
    matches!(
        error.without_snippet(),
        Error::Budget { .. }
            | Error::AliasReplayCounterOverflow { .. }
            | Error::AliasReplayLimitExceeded { .. }
            | Error::AliasExpansionLimitExceeded { .. }
            | Error::AliasReplayStackDepthExceeded { .. }
    )
}

/// Parses `text` under a budget that stops alias bombs and deep nesting.
pub fn parse(text: &str) -> Result<Value, Fault> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        leading_zero_numbers_as_strings: true,
        budget: serde_saphyr::budget! {
            max_depth: MOST_DEPTH,
            max_aliases: 64,
            max_anchors: 64,
            max_nodes: 1000 + text.len(),
            max_events: 1000 + 2 * text.len(),
        },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: 2000 },
    };
    serde_saphyr::from_str_with_options(text, options).map_err(|error| {
        let message = error.without_snippet().to_string();
        let message = message.lines().next().unwrap_or_default();
        // The parser counts lines within the block, which would mislead.
        let message = message.split(" at line ").next().unwrap_or(message);
        Fault {
            line: error.location().map_or(1, |at| at.line().max(1) as u32),
            over_limit: is_over_limit(&error),
            message: crate::text::clip::at_most(&crate::text::secrets::mask(message), 160),
        }
    })
}
