"""Drives each agent's own program, in a project and a home that are made for the test."""

import json
import os
import queue
import signal
import subprocess
import threading
from pathlib import Path


def write(path: Path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content if isinstance(content, str) else json.dumps(content))


class Lines:
    """A program that reads and writes JSON lines."""

    def __init__(self, command, client):
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            command,
            cwd=client.root,
            env=client.env,
            stdin=pipe,
            stdout=pipe,
            text=True,
            start_new_session=True,
        )
        self.lines, self.id = queue.Queue(), 0
        self.reader = threading.Thread(
            target=lambda: [self.lines.put(line) for line in self.child.stdout], daemon=True
        )
        self.reader.start()

    def send(self, message):
        print(json.dumps(message), file=self.child.stdin, flush=True)

    def until(self, is_last):
        while True:
            line = self.lines.get(timeout=120)
            message = json.loads(line) if line.startswith("{") else {}
            assert not ("method" in message and "id" in message), (
                f"the agent asks the user: {message}"
            )
            if is_last(message):
                return message

    def request(self, method, **params):
        self.id += 1
        self.send({"jsonrpc": "2.0", "id": self.id, "method": method, "params": params})
        reply = self.until(lambda message: message.get("id") == self.id)
        assert "error" not in reply, reply
        return reply["result"]


class Client:
    """One session. `ask` sends a prompt, and the model answers it with `calls` first."""

    lines = None

    def __init__(self, project, model):
        self.root, self.home, self.model, self.env = (
            project.root,
            project.home,
            model,
            dict(project.env),
        )
        self.prompts = 0
        self.set_up()

    def run(self, *command):
        done = subprocess.run(
            command,
            cwd=self.root,
            env=self.env,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=180,
            check=False,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def ask(self, prompt, *calls):
        self.model.calls = list(calls)
        self.send(prompt)
        self.prompts += 1
        assert not self.model.calls, "the agent stopped before the model's last call"
        return self.model.context()

    def kill(self):
        """As a closed terminal does."""
        if self.lines and self.lines.child.poll() is None:
            os.killpg(self.lines.child.pid, signal.SIGKILL)
            self.lines.child.wait()
            # Its output closes when the last of its processes has gone.
            self.lines.reader.join(timeout=10)


class Claude(Client):
    name = "claude"

    def set_up(self):
        switches = [
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
            "DISABLE_TELEMETRY",
            "DISABLE_AUTOUPDATER",
            "DISABLE_ERROR_REPORTING",
        ]
        self.env |= {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
        } | dict.fromkeys(switches, "1")
        projects = {str(self.root): {"hasTrustDialogAccepted": True}}
        write(self.home / ".claude.json", {"hasCompletedOnboarding": True, "projects": projects})
        formats = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        self.lines = Lines(["claude", "-p", "--permission-mode", "acceptEdits", *formats], self)

    def send(self, prompt):
        self.lines.send({"type": "user", "message": {"role": "user", "content": prompt}})
        self.lines.until(lambda message: message.get("type") == "result")

    def compact(self):
        self.send("/compact")

    def read(self, path):
        return "Read", {"file_path": str(self.root / path)}

    def create(self, path):
        return "Write", {"file_path": str(self.root / path), "content": "new\n"}

    def shell(self, command):
        return "Bash", {"command": command}

    def transcript(self):
        return next(self.home.glob(".claude/projects/*/*.jsonl"))


class Codex(Client):
    name = "codex"

    def set_up(self):
        self.env["MOCK_KEY"] = "dummy"
        write(self.home / ".bash_profile", f"export PATH='{self.env['PATH']}'\n")
        settings = f"""
            model = "gpt-5.5"
            model_provider = "mock"
            check_for_update_on_startup = false
            analytics.enabled = false
            feedback.enabled = false
            features = {{ daemon_auto_start = false, daemon_updates = false, remote_plugin = false, apps = false }}
            model_providers.mock = {{ name = "mock", base_url = "{self.model.url}/v1", wire_api = "responses", env_key = "MOCK_KEY" }}
            projects."{self.root}".trust_level = "trusted"
        """
        write(self.home / ".codex/config.toml", settings)
        self.connect()
        for hook in self.lines.request("hooks/list", cwds=[str(self.root)])["data"][0]["hooks"]:
            settings += f'hooks.state."{hook["key"]}".trusted_hash = "{hook["currentHash"]}"\n'
        self.kill()
        write(self.home / ".codex/config.toml", settings)
        self.connect()
        started = self.lines.request("thread/start", cwd=str(self.root))
        assert started["sandbox"]["type"] == "workspaceWrite"
        self.thread = started["thread"]["id"]

    def connect(self):
        self.lines = Lines(["codex", "app-server"], self)
        self.lines.request("initialize", clientInfo={"name": "test", "version": "1"})
        self.lines.send({"method": "initialized"})

    def turn(self, method, **params):
        self.lines.request(method, threadId=self.thread, **params)
        self.lines.until(lambda message: message.get("method") == "turn/completed")

    def send(self, prompt):
        self.turn("turn/start", input=[{"type": "text", "text": prompt}])

    def compact(self):
        self.turn("thread/compact/start")

    def read(self, path):
        return self.shell(f"cat {path}")

    def create(self, path):
        return "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch\n"

    def shell(self, command):
        return "exec_command", {"cmd": command}

    def transcript(self):
        return next(self.home.glob(".codex/sessions/**/*.jsonl"))


class Cline(Client):
    name = "cline"

    def set_up(self):
        self.env |= {
            "CLINE_NO_AUTO_UPDATE": "1",
            "CLINE_TELEMETRY_DISABLED": "1",
            "CLINE_SESSION_BACKEND_MODE": "local",
        }
        provider = "openai-compatible"
        self.env |= {"CLINE_API_KEY": "dummy", "CLINE_PROVIDER": provider, "CLINE_MODEL": "mock"}
        settings = {
            "provider": provider,
            "baseUrl": f"{self.model.url}/v1",
            "apiKey": "dummy",
            "model": "mock",
        }
        entry = {
            "settings": settings,
            "updatedAt": "2026-01-01T00:00:00.000Z",
            "tokenSource": "manual",
        }
        write(
            self.home / ".cline/data/settings/providers.json",
            {"version": 1, "lastUsedProvider": provider, "providers": {provider: entry}},
        )

    def send(self, prompt):
        if self.env["CLINE_SESSION_BACKEND_MODE"] == "hub":
            self.run("cline", "--act", prompt)
            return
        # Without a terminal, only its protocol for editors takes a second prompt.
        if not self.lines:
            self.lines = Lines(["cline", "--acp", "--auto-approve", "true"], self)
            self.lines.request("initialize", protocolVersion=1, clientCapabilities={})
            self.id = self.lines.request("session/new", cwd=str(self.root), mcpServers=[])[
                "sessionId"
            ]
        self.lines.request(
            "session/prompt", sessionId=self.id, prompt=[{"type": "text", "text": prompt}]
        )

    def read(self, path):
        return "read_files", {"files": [{"path": str(self.root / path)}]}

    def create(self, path):
        return "apply_patch", {
            "input": f"*** Begin Patch\n*** Add File: {path}\n+new\n*** End Patch"
        }

    def shell(self, command):
        return "run_commands", {"commands": [command]}

    def transcript(self):
        return next(self.home.glob(".cline/data/sessions/*/*.messages.json"))


class Gemini(Client):
    name = "gemini"

    def set_up(self):
        self.env |= {
            "GEMINI_API_KEY": "dummy",
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_TELEMETRY_ENABLED": "false",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "general": {"enableAutoUpdate": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        write(self.home / ".gemini/settings.json", settings)
        write(self.home / ".gemini/trustedFolders.json", {str(self.root): "TRUST_FOLDER"})

    def send(self, prompt):
        again = ["--resume", "latest"] if self.prompts else []
        self.run(
            "gemini", "-m", "gemini-2.5-pro", "--approval-mode", "auto_edit", *again, "-p", prompt
        )

    def read(self, path):
        return "read_file", {"file_path": str(self.root / path)}

    def create(self, path):
        return "write_file", {"file_path": str(self.root / path), "content": "new\n"}

    def shell(self, command):
        return "run_shell_command", {"command": command}

    def transcript(self):
        return max(
            self.home.glob(".gemini/tmp/*/chats/session-*.jsonl"),
            key=lambda path: path.stat().st_size,
        )


class OpenCode(Client):
    name = "opencode"

    def set_up(self):
        switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"]
        self.env |= {f"OPENCODE_DISABLE_{name}": "1" for name in switches} | {
            "npm_config_offline": "true"
        }
        options = {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}
        models = {"mock": {"limit": {"context": 100_000, "output": 1000}}}
        provider = {
            "mock": {"npm": "@ai-sdk/openai-compatible", "options": options, "models": models}
        }
        write(
            self.home / ".config/opencode/opencode.json",
            {"provider": provider, "model": "mock/mock"},
        )

    def send(self, prompt):
        self.run("opencode", "run", *(["--continue"] if self.prompts else []), *prompt.split())

    def read(self, path):
        return "read", {"filePath": str(self.root / path)}

    def create(self, path):
        return "write", {"filePath": str(self.root / path), "content": "new\n"}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}


class Copilot(Client):
    name = "copilot"

    def set_up(self):
        self.env |= {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_PROVIDER_BASE_URL": f"{self.model.url}/v1",
            "COPILOT_PROVIDER_API_KEY": "dummy",
            "COPILOT_MODEL": "mock",
        }
        write(self.home / ".copilot/config.json", {"trustedFolders": [str(self.root)]})

    def send(self, prompt):
        self.run(
            "copilot",
            "--allow-tool",
            "write",
            *(["--continue"] if self.prompts else []),
            "-p",
            prompt,
        )

    def read(self, path):
        return "view", {"path": str(self.root / path)}

    def create(self, path):
        return "create", {"path": str(self.root / path), "file_text": "new\n"}

    def shell(self, command):
        return "bash", {"command": command, "description": "Run it"}

    def transcript(self):
        return next(self.home.glob(".copilot/session-state/*/events.jsonl"))


ALL = [Claude, Codex, Cline, Gemini, OpenCode, Copilot]
