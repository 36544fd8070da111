"""The board as a person uses it. The store is checked after each step."""

from playwright.sync_api import expect

PLAN = "# Limits\n## Goal\nSlow guessing.\n## Steps\n1. Add a bucket\n## Acceptance Criteria\n- The {} try is refused\n## Dependencies\nNone\n"


def submit(project, nth):
    project.run("plan", "submit", "-", text=PLAN.format(nth))


def plan_state(project):
    plan = project.run("plan", "show", "limits")["plan"]
    return plan["state"], plan["version"]


def test_reading_and_searching_change_nothing(project, page):
    before = project.states()
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Cart", exact=True).click()
    page.get_by_role("link", name="the start").click()
    expect(page.get_by_role("heading", name="Start")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("price in cents\n")
    page.get_by_role("link", name="Start").click()
    expect(page.locator("li:has(> #here)")).to_have_text("Prices are in cents")
    page.get_by_role("link", name="Prices are in cents").click()
    expect(page.locator(".timeline")).to_contain_text("Written in 1-start.md")
    assert project.states() == before
    assert sorted(path.name for path in (project.root / "handoffs").iterdir()) == [
        "1-start.md",
        "2-cart.md",
    ]


def test_reviewing_by_keyboard(project, page):
    page.keyboard.press("3")
    entries = page.locator(".question")
    expect(entries.first).to_contain_text("The cart is tidy")
    page.keyboard.type("jd")
    expect(entries).to_have_count(4)
    assert project.states()["Tidy the cart"]["state"] == "done"

    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Reopened")
    assert project.states()["Tidy the cart"]["state"] == "open"

    # The focus has moved on to the next entry, and does again after each answer.
    page.keyboard.type("ep")
    expect(entries).to_have_count(2)
    items = project.states()
    assert (
        items["Tidy the search"]["confirmed"],
        items["Tidy the search"]["pinned"],
        items["Tidy the mailer"]["pinned"],
    ) == (True, False, True)

    page.keyboard.type(" j ")
    expect(page.locator("#selected")).to_have_text("2 selected")
    page.get_by_label("Reason for dropping").fill("rewritten")
    page.keyboard.press("Escape")
    page.keyboard.press("x")
    expect(page.locator("#latest")).to_contain_text("rewritten")
    assert [text for text, item in project.states().items() if item["state"] == "dropped"] == [
        "Tidy the invoices",
        "Tidy the login",
    ]


def test_reviewing_many_with_the_mouse(project, page):
    page.get_by_role("link", name="Review them").click()
    page.get_by_label("Select all").check()
    page.locator("#bulk").get_by_role("button", name="Done").click()
    expect(page.get_by_text("Nothing needs a judgement")).to_be_visible()
    assert project.run("items")["items"] == []
    page.locator("#toast").get_by_role("button", name="Take back").click()
    expect(page.locator("#toast")).to_contain_text("Reopened 5 items")
    assert len(project.run("items")["items"]) == 5


def test_revising_and_then_approving_a_plan(project, page):
    submit(project, "sixth")
    page.get_by_role("link", name="Limits").click()
    page.get_by_role("button", name="Revise").click()
    expect(page.locator("#toast")).to_contain_text("feedback is empty")
    page.get_by_label("Feedback").fill("Allow ten")
    page.get_by_role("button", name="Revise").click()
    expect(page.locator("main > h1")).to_contain_text("planning")
    assert plan_state(project) == ("planning", 1)
    assert "Allow ten" in project.run("plan", "prompt", "limits")["text"]

    submit(project, "tenth")
    page.get_by_role("button", name="Show it").click()
    expect(page.locator(".added")).to_contain_text("tenth")
    submit(project, "eleventh")
    expect(page.locator("#notice")).to_contain_text("Version 3")
    page.get_by_role("button", name="Approve version 2").click()
    expect(page.locator("#toast")).to_contain_text("now at version 3")
    assert plan_state(project) == ("awaiting_approval", 3)

    page.get_by_role("button", name="Show it").click()
    page.get_by_role("button", name="Approve version 3").click()
    expect(page.locator(".tree")).to_contain_text("Implement Limits")
    assert plan_state(project) == ("implementation", 3)


def test_a_new_file_appears_and_typing_goes_on(project, page):
    page.keyboard.press("2")
    expect(page.locator(".timeline li")).to_have_count(2)
    project.write("3-mail.md", "# Mail\n## Next Steps\n- Retry bounces\n")
    expect(page.get_by_role("link", name="Mail")).to_be_visible()

    page.keyboard.press("3")
    page.locator(".pick").first.check()
    page.get_by_label("Reason for dropping").press_sequentially("too ld")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    project.write("4-tax.md", "# Tax\n## Done\n- Added tax\n")
    expect(page.locator(".question")).to_have_count(6)
    page.keyboard.type("o")
    expect(page.get_by_label("Reason for dropping")).to_have_value("too old")
    expect(page.locator("#selected")).to_have_text("1 selected")
    assert len(project.run("items")["items"]) == 6


def test_no_view_is_wider_than_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ["Now", "History", "Review", "Plans"]:
        page.get_by_role("navigation", name="Views").get_by_role("link", name=name).click()
        expect(page.locator("main > h1")).to_contain_text(name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_export_opens_from_disk(project, page):
    project.run("board", "--out", "board.html")
    page.goto((project.root / "board.html").as_uri())
    expect(page.get_by_role("heading", name="Project brief")).to_be_visible()
    page.get_by_role("link", name="History").click()
    page.get_by_role("link", name="Cart", exact=True).click()
    page.get_by_role("link", name="the start").click()
    expect(page.get_by_role("heading", name="Start")).to_be_visible()
    expect(page.get_by_role("heading", name="Project brief")).to_be_hidden()
