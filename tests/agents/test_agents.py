"""What reaches the model, in each agent's own program."""

import json

import pytest
from clients import ALL, Claude, Cline, Codex, Copilot, Gemini, OpenCode, write
from conftest import GOTCHA, Project

RULES = "Project memory (handoff)"
DUE = "A handoff is due: 3 exchanges"


def each(clients):
    return pytest.mark.parametrize("client", clients, ids=lambda client: client.name)


def has_brief_once(context, project):
    """Whole, too: every line that the command prints is there."""
    brief = project.run("handoff", "resume")
    assert context.count("# Project brief") == 1
    assert [line for line in brief.splitlines() if line not in context] == []


@each(ALL)
def test_a_session_gets_the_brief_a_recall_and_a_reminder_and_writes_a_handoff(
    project, start, client
):
    project.install(client.name, "--mcp")
    session = start(client)
    context = session.ask("Look around the project")
    has_brief_once(context, project)
    assert context.count(RULES) == 1
    assert GOTCHA not in context
    offered = json.dumps(session.model.requests[-1])
    assert (
        "handoff/SKILL.md" in offered
        or "Write the handoff that" in offered
        or "skills: handoff" in offered
    )
    if client in (
        Gemini,
        OpenCode,
        Copilot,
    ):  # The others load MCP tools only when asked, or get none.
        assert "recall" in json.dumps(session.model.requests[-1]["tools"])

    context = session.ask("Now open the uploader", session.read("src/upload.rs"))
    assert (context.count("# Project brief"), context.count(GOTCHA), context.count(DUE)) == (
        1,
        1,
        0,
    )

    assert session.ask("Wrap it up", session.shell("handoff new Mailer")).count(DUE) == 1
    assert (project.root / "handoffs/40-mailer.md").exists()

    if client is not OpenCode:
        due = json.loads(
            project.run("handoff", "due", "--json", "--transcript", str(session.transcript()))
        )
        assert (due["transcript"]["total_exchanges"], due["warnings"]) == (3, [])


@each([Claude, Codex])
def test_the_brief_and_the_work_so_far_come_back_after_a_compaction(project, start, client):
    project.install(client.name)
    first, second = start(client), start(client)
    first.ask("Add the mailer", first.create("src/mailer.rs"))
    second.ask("Add the billing", second.create("src/billing.rs"))
    for session in (first, second):
        session.compact()
    for session, own, other in ((first, "mailer", "billing"), (second, "billing", "mailer")):
        context = session.ask("Go on")
        assert context.count("# Project brief") == 1
        assert f'Asked: "Add the {own}"' in context and f"Edited `src/{own}.rs`" in context
        assert f"Add the {other}" not in context


@each(ALL)
def test_a_session_that_leaves_no_handoff_is_in_the_next_brief(project, start, client):
    project.install(client.name)
    session = start(client)
    session.model.answer = "The mailer compiles."
    session.ask("Add the mailer", session.create("src/mailer.rs"))
    if session.lines:
        assert "Add the mailer" not in project.run("handoff", "resume"), "it is still running"
        session.kill()
    brief = project.run("handoff", "resume")
    for line in (
        f"A session in {client.name} ended",
        "Add the mailer",
        "Edited `src/mailer.rs`",
        "The mailer compiles.",
    ):
        assert line in brief


@each([Claude, Gemini, Copilot])
def test_approving_a_plan_still_needs_the_user(project, start, client):
    project.install(client.name)
    write(
        project.root / "plan.md",
        "# Limits\n## Goal\nA\n## Steps\nB\n## Acceptance Criteria\nC\n## Dependencies\nD\n",
    )
    project.run("handoff", "plan", "submit", "plan.md")
    session = start(client)
    commands = [
        "handoff plan approve limits",
        "handoff list && handoff plan approve limits",
        "handoff note Kept",
    ]
    session.ask("Approve the plan", *map(session.shell, commands))
    assert "awaiting_approval" in project.run("handoff", "plan", "list")
    assert "Kept" in project.run("handoff", "items", "--all")


def test_claude_is_reminded_of_a_full_context(project, start):
    project.install("claude")
    write(project.root / ".handoff.yaml", "rules.context: 0.05")
    session = start(Claude)
    session.model.tokens = 100_000
    session.ask("Read everything")
    assert "of the context window is used" in session.ask("Go on")


def test_codex_closes_a_milestone_from_its_sandbox_and_says_that_nothing_is_staged(project, start):
    project.install("codex")
    session = start(Codex)
    context = session.ask("Close it", session.shell("handoff milestone create Uploads --only 1-3"))
    assert "nothing was staged" in context
    assert (project.root / "handoffs/1-uploads/01-uploads.md").exists()


@pytest.mark.parametrize("installed", [["claude"], ["claude", "copilot"]], ids=" and ".join)
def test_copilot_gets_everything_once_from_claudes_hooks_too(project, start, installed):
    project.install(*installed)
    context = start(Copilot).ask("Look around the project")
    has_brief_once(context, project)
    assert context.count(RULES) == 1


def test_claude_gets_the_rules_once_beside_codex(project, start):
    project.install("codex")
    project.install("claude")
    assert start(Claude).ask("Look around the project").count(RULES) == 1


def test_two_projects_in_clines_shared_daemon_keep_apart(project, start, tmp_path):
    other = Project(tmp_path, "blog")
    for each_project in (project, other):
        each_project.install("cline")
    # As an earlier version told its users to.
    server = {"mcpServers": {"handoff": {"command": "handoff", "args": ["mcp"]}}}
    write(project.home / ".cline/data/settings/cline_mcp_settings.json", server)
    for here, there in ((project, other), (other, project)):
        name = here.root.name
        session = start(Cline, here)
        session.env["CLINE_SESSION_BACKEND_MODE"] = "hub"
        calls = [
            ("handoff__note", {"text": f"Stray from {name}"}),
            ("handoff__note", {"text": f"Tool from {name}", "project": str(here.root)}),
            session.shell(f"handoff note 'Shell from {name}'"),
        ]
        context = session.ask("Take some notes", *calls)
        assert f"Part 39 of {name}" in context and f"of {there.root.name}" not in context
    for here in (project, other):
        items = json.loads(here.run("handoff", "items", "--kind", "decision", "--json"))["items"]
        assert sorted(item["text"] for item in items) == [
            f"{way} from {here.root.name}" for way in ("Shell", "Tool")
        ]
