//! Whether a program is still running: the agent that called a hook, or the holder of a lock.

use serde::{Deserialize, Serialize};

/// Enough to get past any shells and launchers between an agent and its hook.
const MOST_ANCESTORS: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Process {
    id: u32,
    /// Ids are used again, but not with the same time.
    started: String,
    /// A sandbox has ids of its own.
    namespace: Option<std::path::PathBuf>,
}

fn namespace() -> Option<std::path::PathBuf> {
    std::fs::read_link("/proc/self/ns/pid").ok()
}

/// A running process's parent, and when it started.
fn facts(id: u32) -> Option<(u32, String)> {
    let line = if cfg!(target_os = "linux") {
        std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?.rsplit_once(')')?.1.to_owned()
    } else {
        let mut ps = std::process::Command::new("ps");
        ps.args(["-o", "state=,ppid=,lstart=", "-p", &id.to_string()])
            .env("LC_ALL", "C")
            .env("TZ", "UTC");
        String::from_utf8(ps.output().ok()?.stdout).ok()?
    };
    let fields: Vec<&str> = line.split_whitespace().collect();
    let started = if cfg!(target_os = "linux") { fields.get(19..20) } else { fields.get(2..) };
    (!fields.first()?.starts_with('Z'))
        .then_some((fields.get(1)?.parse().ok()?, started?.join(" ")))
}

/// The processes above this one, nearest first; none where the system does not say.
pub fn ancestors() -> Vec<Process> {
    let (mut found, namespace) = (Vec::new(), namespace());
    let mut next = facts(std::process::id()).map(|(parent, _)| parent);
    while let Some((id, (parent, started))) =
        next.filter(|_| found.len() < MOST_ANCESTORS).and_then(|id| Some((id, facts(id)?)))
    {
        found.push(Process { id, started, namespace: namespace.clone() });
        next = Some(parent);
    }
    found
}

impl Process {
    pub fn own() -> Option<Self> {
        let id = std::process::id();
        Some(Self { id, started: facts(id)?.1, namespace: namespace() })
    }

    pub fn id(&self) -> u32 {
        self.id
    }

    /// `None` if it cannot be seen from here.
    pub fn is_running(&self) -> Option<bool> {
        let can_see = self.namespace == namespace() && facts(std::process::id()).is_some();
        can_see.then(|| facts(self.id).is_some_and(|(_, started)| started == self.started))
    }
}
