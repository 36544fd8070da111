//! Edits Codex's settings.

use super::block;

/// Codex's settings with our server, unless they name one already.
pub fn with_server(text: Option<&str>) -> Result<String, block::Fault> {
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
    if parse(text.unwrap_or_default())? {
        return Ok(text.unwrap_or_default().to_owned());
    }
    let extended =
        block::HASH.put(text, "[mcp_servers.handoff]\ncommand = \"handoff\"\nargs = [\"mcp\"]")?;
    parse(&extended).map(|_| extended)
}
