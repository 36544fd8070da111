//! Streams agents' transcripts into events. Formats drift, so what is not understood is skipped
//! and counted.

pub mod claude;
pub mod cline;
pub mod codex;
mod copilot;
pub mod export;
mod gemini;
pub mod json_stream;
mod lines;
pub mod message;

use crate::model::{Code, Doing, Result, Sink, item::named_enum};
use crate::text::json;
use lines::read_line;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

named_enum! {
    /// Who wrote a transcript, and how.
    Format { Claude = "claude-code", Codex = "codex", Cline = "cline", ClineTask = "cline-task", Export = "markdown-export", Gemini = "gemini", GeminiChat = "gemini-chat", Copilot = "copilot" }
}

/// How far a transcript has been read.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cursor {
    pub format: Option<Format>,
    pub records: usize,
    pub skipped: usize,
    /// For JSON lines: the bytes that need not be read again.
    pub offset: u64,
    codex: codex::Reader,
    #[serde(default)]
    gemini: gemini::Reader,
}

/// The file that holds the messages, given a task's folder or a session's description.
fn messages_file(path: &Path) -> PathBuf {
    let named = |stem: Option<&std::ffi::OsStr>| {
        format!("{}.messages.json", stem.unwrap_or_default().to_string_lossy())
    };
    let candidates = [
        path.join("ui_messages.json"),
        path.join("api_conversation_history.json"),
        path.join(named(path.file_name())),
        path.with_file_name(named(path.file_stem())),
    ];
    candidates
        .into_iter()
        .find(|candidate| {
            candidate.is_file() && (path.is_dir() || path.extension().is_some_and(|e| e == "json"))
        })
        .unwrap_or(path.to_owned())
}

/// The file as UTF-8 without a BOM, from `offset` bytes into that.
fn open(path: &Path, offset: u64) -> io::Result<Box<dyn BufRead>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut start = Vec::new();
    file.get_mut().take(3).read_to_end(&mut start)?;
    let bom = match start[..] {
        [0xFF, 0xFE, _] | [0xFE, 0xFF, _] => None,
        [0xEF, 0xBB, 0xBF] => Some(3),
        _ => Some(0),
    };
    file.seek(io::SeekFrom::Start(bom.map_or(0, |bom| bom + offset)))?;
    if bom.is_some() {
        return Ok(Box::new(file));
    }
    let mut decoded = BufReader::new(encoding_rs_io::DecodeReaderBytes::new(file));
    io::copy(&mut (&mut decoded).take(offset), &mut io::sink())?;
    Ok(Box::new(decoded))
}

fn detect(path: &Path) -> io::Result<Option<Format>> {
    let (mut reader, mut line, mut opening) = (open(path, 0)?, Vec::new(), None);
    for _ in 0..200 {
        if read_line(&mut reader, &mut line)? == 0 {
            break;
        }
        let record = if line.starts_with(b"{") {
            json::parse(&line).unwrap_or_default()
        } else {
            Value::Null
        };
        opening = opening.or(line.trim_ascii_start().first().copied());
        match opening {
            Some(b'[') => return Ok(Some(Format::ClineTask)),
            _ if record["payload"].is_object() => return Ok(Some(Format::Codex)),
            _ if record["projectHash"].is_string() || record["type"] == "gemini" => {
                return Ok(Some(Format::Gemini));
            }
            _ if line.trim_ascii().starts_with(b"\"projectHash\":") => {
                return Ok(Some(Format::GeminiChat));
            }
            _ if copilot::is_event(&record)
                && record["type"]
                    .as_str()
                    .is_some_and(|kind| kind.starts_with("session.") || kind == "user.message") =>
            {
                return Ok(Some(Format::Copilot));
            }
            _ if claude::is_own(&record) => return Ok(Some(Format::Claude)),
            _ if line.trim_ascii().starts_with(b"**User:**") => return Ok(Some(Format::Export)),
            _ => {}
        }
    }
    Ok((opening == Some(b'{')).then_some(Format::Cline))
}

impl Cursor {
    /// Whether a later [`Self::read`] of `path` goes on from here, rather than from the start.
    pub fn can_resume(&self, path: &Path) -> bool {
        let ends_a_line = || {
            open(path, self.offset - 1)
                .and_then(|mut reader| Ok(matches!(reader.fill_buf()?.first(), Some(b'\n' | b'}'))))
                .unwrap_or(false)
        };
        self.offset > 0 && ends_a_line()
    }

    fn count(&mut self, understood: bool) {
        *if understood { &mut self.records } else { &mut self.skipped } += 1;
    }

    fn read_lines(&mut self, mut reader: impl BufRead, sink: Sink) -> io::Result<()> {
        let mut line = Vec::new();
        loop {
            let length = read_line(&mut reader, &mut line)?;
            let record = json::parse(&line);
            if length == 0 || (record.is_err() && !line.ends_with(b"\n")) {
                // A cut last line is read again once its writer has finished it.
                self.skipped += usize::from(!line.trim_ascii().is_empty());
                return Ok(());
            }
            self.offset += length;
            let understood = match (record, self.format) {
                _ if line.trim_ascii().is_empty() => continue,
                (Ok(record), Some(Format::Codex)) => self.codex.record(&record, sink),
                (Ok(record), Some(Format::Gemini)) => self.gemini.record(&record, sink),
                (Ok(record), Some(Format::Copilot)) => copilot::record(&record, sink),
                (Ok(record), _) => claude::record(&record, sink),
                (Err(_), _) => false,
            };
            self.count(understood);
        }
    }

    /// Reads what is new in the transcript at `path`.
    pub fn read(&mut self, path: &Path, sink: Sink) -> Result<()> {
        let path = &messages_file(path);
        if self.offset == 0 {
            self.format = detect(path).doing("read", path)?;
        }
        let reader = open(path, self.offset).doing("read", path)?;
        match self.format {
            Some(Format::Claude | Format::Codex | Format::Gemini | Format::Copilot) => {
                self.read_lines(reader, sink).doing("read", path)?
            }
            Some(format @ (Format::Cline | Format::ClineTask | Format::GeminiChat)) => {
                let mut cline = cline::Reader::default();
                let whole = json_stream::messages(reader, &mut |message| {
                    let understood = match format {
                        Format::GeminiChat => self.gemini.record(&message, sink),
                        _ => cline.record(&message, sink),
                    };
                    self.count(understood)
                });
                self.skipped += usize::from(!whole);
            }
            Some(Format::Export) => {
                self.records += export::read(reader, sink).doing("read", path)?
            }
            None => {}
        }
        if self.records == 0 && path.metadata().is_ok_and(|file| file.len() > 2) {
            let cause = format!(
                "{} is not a transcript of Claude Code, Codex, Cline, Gemini, Copilot or Roo",
                path.display()
            );
            return Code::Invalid.hinted(cause, "name a session's own file or its Markdown export");
        }
        Ok(())
    }
}
