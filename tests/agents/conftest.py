"""A project with a store, and a scripted model. `.ci/agents` provides the namespace and the PATH."""

import os
import socket
import subprocess

import pytest
from clients import write
from model import Model

GOTCHA = "Never buffer the body in src/upload.rs, because files reach 4 GB"


class Project:
    def __init__(self, top, name):
        self.home, self.root = top / "home", top / name
        self.home.mkdir(exist_ok=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "GIT_CONFIG_NOSYSTEM": "1"}
        write(self.home / ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
        write(self.root / "src/upload.rs", "fn main() {}\n")
        write(self.root / ".handoff.yaml", "rules.exchanges: 3\nmilestone.due: 100\n")
        write(self.root / "handoffs/01-uploads.md", f"## Gotchas\n- {GOTCHA}\n")
        # Enough newer warnings to fill the brief, and to push the gotcha out of it.
        for n in range(2, 40):
            warnings = "".join(
                f"- Never call stage{n}x{k} before init{n}x{k}, since lock{n}x{k} must be held\n"
                for k in range(4)
            )
            write(
                self.root / f"handoffs/{n:02}-part.md",
                f"## Summary\nPart {n} of {name}.\n## Gotchas\n{warnings}",
            )
        self.run("git", "init", "-q", "-b", "main")

    def run(self, *command):
        return subprocess.run(
            command, cwd=self.root, env=self.env, capture_output=True, text=True, check=True
        ).stdout

    def install(self, *arguments):
        self.run("handoff", "install", *arguments)
        self.run("git", "add", "-A")
        self.run("git", "commit", "-q", "-m", "Set up")


@pytest.fixture(autouse=True, scope="session")
def only_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these through .ci/agents"


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path, "shop")


@pytest.fixture
def start(project):
    """Starts a session of an agent with a model of its own, and ends both after the test."""
    sessions = []

    def started(client, where=project):
        sessions.append(client(where, Model()))
        return sessions[-1]

    yield started
    for session in sessions:
        session.kill()
        session.model.server.shutdown()
