"""A project with its board running, and a page in Chromium. `.ci/browser` provides the PATH."""

import json
import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


class Project:
    def __init__(self, top):
        self.root = top / "shop"
        (self.root / "handoffs").mkdir(parents=True)
        self.env = {"PATH": os.environ["PATH"], "HOME": str(top), "GIT_CONFIG_NOSYSTEM": "1"}

    def write(self, name, text):
        (self.root / "handoffs" / name).write_text(text)

    def run(self, *arguments, text=""):
        command = ["handoff", "--json", *arguments]
        return json.loads(
            subprocess.run(
                command,
                cwd=self.root,
                env=self.env,
                input=text,
                capture_output=True,
                text=True,
                check=True,
            ).stdout
        )

    def states(self):
        return {item["text"]: item for item in self.run("items", "--all")["items"]}


@pytest.fixture
def project(tmp_path):
    project = Project(tmp_path)
    steps = "".join(
        f"- Tidy the {part}\n" for part in ["cart", "search", "mailer", "invoices", "login"]
    )
    project.write(
        "1-start.md", f"# Start\n## Decisions\n- Prices are in cents\n## Next Steps\n{steps}"
    )
    project.write(
        "2-cart.md",
        "# Cart\nFollows [the start](1-start.md). ![Chart](https://example.com/a.png)\n## Done\n- The cart is tidy\n",
    )
    return project


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def page(project, browser):
    """On the board's first page. It must raise no error, and ask nothing of any other host."""
    board = subprocess.Popen(
        ["handoff", "board", "--no-open"],
        cwd=project.root,
        env=project.env,
        stdout=subprocess.PIPE,
        text=True,
    )
    url = board.stdout.readline().strip()
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console",
        lambda message: "Content Security Policy" in message.text and faults.append(message.text),
    )
    page.on(
        "request",
        lambda request: (
            request.url.startswith((url.split("?")[0], "file:")) or faults.append(request.url)
        ),
    )
    page.goto(url)
    yield page
    page.close()
    board.kill()
    board.wait()
    assert faults == []
