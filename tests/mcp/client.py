"""Drives the whole loop through the official MCP client. Usage: client.py PROGRAM"""

import asyncio
import json
import os
import re
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

FIRST = """## Summary
Login works.
## Decisions
- Sessions live in cookies
## Next Steps
- Add password reset
- Add rate limits
"""
PLAN = "# Reset\n## Goal\ng\n## Steps\n- s\n## Acceptance Criteria\n- a\n## Dependencies\nNone\n"


async def walk(client, project):
    async def call(tool, fails=False, **arguments):
        result = await client.call_tool(tool, arguments)
        assert bool(result.is_error) == fails, result
        return result.content[0].text

    tools = (await client.list_tools()).tools
    listed = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])
    assert len(tools) <= 11 and len(listed) < 6000, len(listed)
    assert all(re.fullmatch("[a-z_]+", tool.name) for tool in tools)
    assert {"review", "note", "recall"} <= {tool.name for tool in tools}

    assert "no handoffs yet" in await call("resume")
    assert "A handoff is due" in await call("due", exchanges=10)
    assert "1-login.md" in await call("new", title="Login", body=FIRST)
    reset, limits = re.findall(r"^\w{8}", await call("items"), re.MULTILINE)
    await call("new", title="Reset", body="Reset works.", closes=[reset], completes="feature")
    assert "A milestone is due" in await call("due")
    assert "Created milestone 1" in await call("milestone", action="create", name="Accounts")
    assert (project / "handoffs/1-accounts/1-login.md").is_file()

    brief = await call("resume", budget=500)
    assert "Add rate limits" in brief and "cookies" in brief and "password reset" not in brief
    assert "Login works." in await call("show", ref="m1/1")
    assert "1-login.md" in await call("search", query="cookie")
    await call("items", action="done", ids=[limits])
    assert "rate limits" not in await call("resume")
    (cookies,) = re.findall(r"^\w{8}", await call("items", kind="decision"), re.MULTILINE)
    await call("note", text="Clients carry a bearer token", pin=True, replaces=cookies)
    brief = await call("resume")
    assert "bearer token" in brief and "cookies" not in brief

    await call("note", text="Translate the mails", kind="next")
    (project / "handoffs/3-by-hand.md").write_text("Other work.\n")
    (mails,) = re.findall(r"^- (\w{8}): Translate", await call("review"), re.MULTILINE)
    await call("items", action="keep", ids=[mails])
    assert "Translate" not in await call("review")
    assert "Steps" in await call("plan_submit", fails=True, content="# Reset\n## Goal\ng\n")
    assert "awaiting_approval" in await call("plan_submit", content=PLAN)


async def main(program):
    # The newest protocol has no handshake; most clients in use still open with one.
    for mode in ("auto", "legacy"):
        with tempfile.TemporaryDirectory() as home:
            project = Path(home, "project")
            project.mkdir()
            env = {"HOME": home, "PATH": os.environ["PATH"]}
            server = StdioServerParameters(command=program, args=["mcp"], cwd=project, env=env)
            async with Client(server, mode=mode) as client:
                await walk(client, project)
    print("2 passed, 0 failed")


asyncio.run(main(os.path.abspath(sys.argv[1])))
