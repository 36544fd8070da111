//! Lines of JSON on stdin and stdout. Unlike the library's own transport, it leaves no line unanswered.

use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};
use tokio::sync::mpsc;

const MOST_LINE_BYTES: u64 = 16 << 20;

type Incoming = RxJsonRpcMessage<RoleServer>;

pub struct Stdio(mpsc::Receiver<Incoming>);

fn write(message: &impl serde::Serialize) -> io::Result<()> {
    io::stdout().lock().write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

/// The message on `line`. Anything else is refused, but for a notification, which wants no answer.
fn read(line: &[u8]) -> Option<Incoming> {
    let refuse = |id: &Value, code: i32, message: String| {
        drop(write(
            &json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }),
        ));
    };
    let value = crate::text::json::parse(line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line))
        .map_err(|error| refuse(&Value::Null, -32700, format!("not JSON: {error}")))
        .ok()?;
    let (id, is_notification) =
        (value["id"].clone(), value["id"].is_null() && value["method"].is_string());
    let message = serde_json::from_value(value).ok();
    if message.is_none() && !is_notification {
        refuse(&id, -32600, "not a JSON-RPC request".to_owned());
    }
    message
}

impl Stdio {
    pub fn start() -> Self {
        let (sender, receiver) = mpsc::channel(16);
        std::thread::spawn(move || -> io::Result<()> {
            let (mut stdin, mut line) = (io::stdin().lock(), Vec::new());
            while stdin.by_ref().take(MOST_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
                if !line.ends_with(b"\n") {
                    stdin.skip_until(b'\n')?;
                }
                if let Some(message) =
                    Some(line.trim_ascii()).filter(|line| !line.is_empty()).and_then(read)
                {
                    sender.blocking_send(message).map_err(|_| io::ErrorKind::BrokenPipe)?;
                }
                line.clear();
            }
            Ok(())
        });
        Self(receiver)
    }
}

impl rmcp::transport::Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(write(&message))
    }

    async fn receive(&mut self) -> Option<Incoming> {
        self.0.recv().await
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
