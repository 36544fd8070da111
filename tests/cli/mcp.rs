//! The MCP server, spoken to by hand. `tests/mcp/client.py` drives it with an official client.

use crate::common::{Sandbox, column, has};
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

pub struct Client(Child, BufReader<ChildStdout>);

impl Client {
    pub fn start(s: &Sandbox) -> Self {
        Self::named(s, "test")
    }

    fn named(s: &Sandbox, name: &str) -> Self {
        let mut child =
            s.handoff(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut client = Self(child, replies);
        let hello = client.ask("initialize", json!({ "protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": { "name": name, "version": "1" } }));
        assert_eq!(hello["result"]["protocolVersion"], "2024-11-05", "Cline speaks no later one");
        client.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        client
    }

    fn send(&mut self, message: Value) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        self.reply()
    }

    fn reply(&mut self) -> Value {
        let mut line = String::new();
        self.1.read_line(&mut line).unwrap();
        serde_json::from_str(&line).unwrap()
    }

    /// A tool's text, or its error's.
    pub fn call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let result =
            self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))["result"]
                .take();
        let text = result["content"][0]["text"].as_str().unwrap().to_owned();
        if result["isError"] == true { Err(text) } else { Ok(text) }
    }
}

#[test]
fn the_tool_list_is_small() {
    let tools = Client::start(&Sandbox::new()).ask("tools/list", json!({}));
    let names = column(&tools["result"]["tools"], "name");
    println!("{} bytes", tools.to_string().len());
    assert!(names.len() <= 11 && tools.to_string().len() < 6000);
    assert!(names.concat().bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_'));
}

#[test]
fn faults_are_results_secrets_are_masked_and_the_server_ends_with_its_input() {
    let s = Sandbox::new();
    let mut client = Client::start(&s);
    has(
        &client.call("new", json!({ "title": "a", "body": crate::secrets::token() })).unwrap(),
        &["handoffs/1-a.md", "warning: "],
    );
    has(&client.call("show", json!({ "ref": 1 })).unwrap(), &["[masked GitHub token]"]);
    has(&client.call("new", json!({ "title": "a" })).unwrap_err(), &["`body` is required"]);
    has(&client.call("due", json!({ "exchanges": "ten" })).unwrap_err(), &["`exchanges`"]);
    has(&client.call("resume", json!({ "bugdet": 1 })).unwrap_err(), &["it takes budget"]);
    assert_eq!(client.ask("tools/call", json!({ "name": "approve" }))["error"]["code"], -32602);
    drop(client.0.stdin.take());
    assert!(client.0.wait().unwrap().success());
    assert_eq!(s.out("mcp"), "");
}

#[test]
fn an_agent_can_note_a_rule_and_answer_the_review() {
    let s = Sandbox::new();
    s.write("handoffs/1-a.md", "## Decisions\n- Use cookies\n## Next Steps\n- Alpha\n- Bravo\n")
        .write("handoffs/2-b.md", "Other work.");
    let mut client = Client::start(&s);
    assert_eq!(client.call("review", json!({})).unwrap(), s.out("review"));
    has(&s.out("review"), &["Alpha", "Bravo"]);
    let kept = client.call("items", json!({ "action": "keep", "ids": [s.id("Alpha")] }));
    has(&kept.unwrap(), &["Kept"]);
    for incomplete in [
        json!({ "action": "drop", "before": 2 }),
        json!({ "action": "done", "before": 2, "why": "old" }),
    ] {
        has(&client.call("items", incomplete).unwrap_err(), &["`before` goes with"]);
    }
    client.call("items", json!({ "action": "drop", "before": 2, "why": "old" })).unwrap();
    assert_eq!(s.open(), ["Alpha"]);

    let note = json!({ "text": "Use tokens", "pin": true, "replaces": s.id("cookies") });
    has(&client.call("note", note).unwrap(), &["(decision, pinned): Use tokens", "It replaces"]);
    has(&client.call("show", json!({ "ref": 1 })).unwrap(), &["[replaced by: Use tokens"]);
    client.call("items", json!({ "action": "unpin", "ids": [s.id("tokens")] })).unwrap();
    assert_eq!(s.json("items --pinned")["items"], json!([]));
    has(&client.call("note", json!({})).unwrap_err(), &["`text` is required"]);
    let no_answer = json!({ "action": "note", "ids": [s.id("Alpha")] });
    has(&client.call("items", no_answer).unwrap_err(), &["`action`"]);
}

#[test]
fn clines_shared_server_writes_only_to_the_project_that_a_call_names() {
    let first = Sandbox::repo();
    let second = first.at("../second");
    let mut client = Client::named(&first, "Cline");
    has(&client.call("note", json!({ "text": "Stray" })).unwrap_err(), &["give `project`"]);
    client.call("note", json!({ "text": "Use X", "project": second.root })).unwrap();
    assert_eq!(second.standings(), ["Use X: noted"]);
    assert!(!first.exists("handoffs"));
}

#[test]
fn every_line_gets_an_answer() {
    let s = Sandbox::new();
    let mut client = Client::start(&s);
    let mut answer = |line: &[u8]| {
        client.0.stdin.as_mut().unwrap().write_all(&[line, b"\n"].concat()).unwrap();
        client.reply()
    };
    let cut = answer(br#"{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"note","arguments":{"text":"Cut \ud83d, whole \ud83d\ude00, typed \\ud83d"}}}"#);
    assert_eq!((&cut["id"], &cut["result"]["isError"]), (&json!(7), &json!(false)));
    assert_eq!(s.standings(), ["Cut \u{fffd}, whole 😀, typed \\ud83d: noted"]);
    for malformed in [&br#"{"jsonrpc":"2.0","id":8,"#[..], b"hello", b"\xff"] {
        let reply = answer(malformed);
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&Value::Null, &json!(-32700)));
    }
    let reply = answer(br#"{"jsonrpc":"2.0","id":9,"method":5}"#);
    assert_eq!((&reply["id"], &reply["error"]["code"]), (&json!(9), &json!(-32600)));
    assert!(client.call("resume", json!({})).is_ok());
}
