//! A running `handoff board`, and plain HTTP to it.

use super::Sandbox;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

pub struct Board {
    child: Child,
    /// `127.0.0.1:PORT`.
    pub host: String,
    pub token: String,
}

pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Board {
    pub fn start(s: &Sandbox) -> Self {
        let mut command = s.handoff(&["board", "--no-open"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let (host, token) =
            line.trim().strip_prefix("http://").unwrap().split_once("/?token=").unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    /// `request` is the method and the target. Each of `headers` is a whole line.
    pub fn send(&self, request: &str, headers: &[&str], form: &str) -> Reply {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let headers = String::from_iter(headers.iter().map(|line| format!("{line}\r\n")));
        let kind = "Content-Type: application/x-www-form-urlencoded";
        let length = form.len();
        let all = format!(
            "{request} HTTP/1.1\r\n{headers}{kind}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{form}"
        );
        stream.write_all(all.as_bytes()).unwrap();
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Reply { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    /// As the board's own page would send it. A `form` makes it a POST.
    pub fn ask(&self, target: &str, form: &str) -> Reply {
        let method = if form.is_empty() { "GET" } else { "POST" };
        let request = format!(
            "{method} {target}{}token={}",
            if target.contains('?') { '&' } else { '?' },
            self.token
        );
        self.send(
            &request,
            &[&format!("Host: {}", self.host), &format!("Origin: http://{}", self.host)],
            form,
        )
    }

    /// The `main` element of a page that must exist, with `/` spelled plainly.
    #[track_caller]
    pub fn page(&self, target: &str) -> String {
        let reply = self.ask(target, "");
        let main = reply.body.split_once("<main").and_then(|(_, rest)| rest.split_once("</main>"));
        let main = main.map_or(&*reply.body, |(main, _)| main).replace("&#x2f;", "/");
        assert_eq!(reply.status, 200, "{target}: {main}");
        main
    }

    #[track_caller]
    pub fn act(&self, what: &str, form: &str) -> String {
        let reply = self.ask(&format!("/act/{what}"), form);
        assert_eq!(reply.status, 200, "{form}: {}", reply.body);
        reply.body
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
