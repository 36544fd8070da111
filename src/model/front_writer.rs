//! Writes front-matter.

/// `text` as a scalar that every YAML parser reads back unchanged, in a block or in a list.
pub fn quote(text: &str) -> String {
    let plain = text.starts_with(|c: char| c.is_alphabetic())
        && !text.ends_with(' ')
        && text.chars().all(|c| c.is_alphanumeric() || " -_./".contains(c))
        && !crate::text::is_one_of(
            &text.to_lowercase(),
            "y|n|yes|no|on|off|true|false|null|nan|inf|infinity",
        )
        && text.parse::<f64>().is_err();
    if plain {
        return text.to_owned();
    }
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        '\n' => "\\n".to_owned(),
        _ if c.is_control()
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}') =>
        {
            format!("\\u{:04x}", c as u32)
        }
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// Builds a front-matter block, key by key.
pub struct Writer(String);

impl Writer {
    /// Opens with the format, the id and the time, as every file that the tool writes does.
    pub fn new(id: &str, title: Option<&str>, created: jiff::Timestamp) -> Self {
        let start = Self(format!("---\nhandoff_format: {}\n", crate::model::FORMAT));
        start.text("id", Some(id)).text("title", title).raw("created", Some(created))
    }

    /// A value that is valid YAML as it is displayed.
    pub fn raw(mut self, key: &str, value: Option<impl std::fmt::Display>) -> Self {
        if let Some(value) = value {
            self.0.push_str(&format!("{key}: {value}\n"));
        }
        self
    }

    pub fn text(self, key: &str, value: Option<&str>) -> Self {
        self.raw(key, value.map(quote))
    }

    pub fn list(self, key: &str, values: &[impl AsRef<str>]) -> Self {
        let quoted: Vec<String> = values.iter().map(|value| quote(value.as_ref())).collect();
        self.raw(key, (!quoted.is_empty()).then(|| format!("[{}]", quoted.join(", "))))
    }

    /// A list with an entry to a line, each valid YAML already.
    pub fn rows(mut self, key: &str, rows: impl IntoIterator<Item = String>) -> Self {
        let rows: String = rows.into_iter().map(|row| format!("  - {row}\n")).collect();
        if !rows.is_empty() {
            self.0.push_str(&format!("{key}:\n{rows}"));
        }
        self
    }

    pub fn finish(self) -> String {
        self.0 + "---\n"
    }
}
