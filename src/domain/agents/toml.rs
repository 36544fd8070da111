//! Edits Codex's settings.

use super::{allowed, block};

fn server(allow: bool) -> String {
    let approvals = allowed::TOOLS.iter().filter(|_| allow);
    approvals.fold(
        "[mcp_servers.handoff]\ncommand = \"handoff\"\nargs = [\"mcp\"]".to_owned(),
        |text, tool| format!("{text}\ntools.{tool}.approval_mode = \"approve\""),
    )
}

/// Codex's settings with our server, unless they name one of their own. With `allow`, its
/// tools for reading and for notes need no approval.
pub fn with_server(text: Option<&str>, allow: bool) -> Result<String, block::Fault> {
    let parse = |text: &str| {
        let fault = |error: toml_edit::TomlError| {
            (
                crate::text::line_at(text, error.span().map_or(0, |span| span.start)),
                format!(
                    "not valid TOML, or not open to another server ({})",
                    error.message().trim()
                ),
            )
        };
        toml_edit::Document::parse(text)
            .map(|settings| {
                settings.get("mcp_servers").is_some_and(|servers| servers.get("handoff").is_some())
            })
            .map_err(fault)
    };
    let unix_text = text.unwrap_or_default().replace("\r\n", "\n");
    let is_ours =
        [false, true].iter().any(|allow| unix_text.contains(&block::HASH.wrap(&server(*allow))));
    if parse(text.unwrap_or_default())? && !is_ours {
        return Ok(text.unwrap_or_default().to_owned());
    }
    let extended = block::HASH.put(text, &server(allow))?;
    parse(&extended).map(|_| extended)
}
