"""The main job of each page, done by clicking in a real browser. Every screen is checked by axe-core."""

import json
import os
import random
from importlib.resources import files
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import simcore
from tests.reports.server.chromium import chromium
from tests.reports.server.server import Seat, Server
from tests.support import MARKUP

AXE = files("axe_playwright_python") / "axe.min.js"
TABLET = {"width": 768, "height": 1024}
PATIENCE = int(os.environ.get("PATIENCE", 600_000))  # In milliseconds. A cold cache has to be compiled first.
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="module")
def browser():
    path = chromium()
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport=TABLET)
    context.set_default_timeout(PATIENCE)
    context.add_init_script("try { localStorage.pace ??= 0 } catch {}")
    opened, errors = context.new_page(), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    context.close()
    assert not errors


def check_screen(page, name):
    """Check that the screen fits a tablet and is accessible. With SCREENSHOTS set, save a picture of it there."""
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"), full_page=True)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.evaluate(AXE.read_text("utf-8"))
    violations = page.evaluate("axe.run({iframes: false}).then((result) => result.violations)")
    serious = [
        (one["id"], one["nodes"][0]["html"]) for one in violations if one["impact"] in ("serious", "critical")
    ]
    assert not serious


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()
    page.locator(".game[aria-busy=true]").wait_for(state="detached")


def choose_cards(page, symbols):
    for chosen in page.locator(".hand [aria-pressed=true]").all()[::-1]:
        chosen.click()
    for symbol in symbols:
        page.locator(f'.hand [data-symbol="{symbol}"][aria-pressed=false]').first.click()


def play_as_hinted(page, stage):
    """Ask for a hint, and then make that play card by card."""
    with page.expect_response("**/hint") as answered:
        click(page, "Hint")
    groups = answered.value.json()["picture"][1]
    if stage == "draw":
        to_take = [cards for caption, cards, *_ in groups if not caption.startswith(("Draw", "Leave"))]
        if not to_take:
            page.locator(".turn .main").click()
            return
        top = page.locator("[data-key=Pile] .card b").inner_text().replace("10", "T")
        for cards in to_take:
            if top not in cards and cards:
                choose_cards(page, cards)
                click(page, "Lay")
        choose_cards(page, [card for cards in to_take if top in cards for card in cards])
        click(page, "Take the pile")
        return
    for caption, cards, *_ in groups:
        choose_cards(page, cards)
        if caption.lower().endswith("throw"):
            click(page, "Throw")
            return
        if "on the" in caption:
            page.get_by_title(f"Lay the chosen cards on the {caption.split()[-1]}").click()
            page.locator(".game[aria-busy=true]").wait_for(state="detached")
        else:
            click(page, "Lay")
    click(page, "Pick up your foot" if page.get_by_text("is still down").count() else "Go out")


@pytest.mark.parametrize("preset", ["classic", "american-league", "hand-and-foot", "hand-and-foot-pagat"])
@pytest.mark.slow
def test_a_whole_deal_by_clicking(server, page, preset):
    server.use_rules(preset, deals=1, tie="draw")
    page.goto(server.address)
    check_screen(page, "home")
    page.get_by_role("link", name="Play", exact=True).click()
    expect(page.get_by_role("button", name="Deal the cards")).to_be_visible()
    check_screen(page, "new-game")
    click(page, "Deal the cards")
    expect(page.locator(".hand")).to_be_visible()
    page.goto(f"{server.origin}/#play/{server.seeded_game('club', seed=1)}")
    page.reload()
    waiting = page.locator(".game:not([aria-busy=true]) .turn:not([data-stage=others])")
    for step in range(200):
        stage = waiting.get_attribute("data-stage")
        if stage == "score":
            break
        if step == 3:
            hand = page.locator(".hand").inner_text()
            page.reload()
            expect(page.locator(".hand")).to_have_text(hand, use_inner_text=True)
        if step in (1, 7):
            check_screen(page, f"table-{preset}")
        if stage == "question":
            page.locator(".turn .main").first.click()
        else:
            play_as_hinted(page, stage)
        expect(page.locator(".turn [role=alert]")).to_be_empty(timeout=1000)
    check_screen(page, f"score-{preset}")
    click(page, "Finish the game")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download its record").click()
    assert [answer["legal"] for answer in simcore.verify(download.value.path())] == [True]


def test_the_keyboard_plays_and_a_second_tab_is_told(server, page):
    server.use_rules("classic")
    seat = Seat(server)
    seat.play_until("draw", random.Random(0))
    page.goto(f"{server.address}#play/{seat.id}")
    expect(page.get_by_role("button", name="Draw", exact=True)).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".hand button").first).to_be_focused()
    page.keyboard.press("Space")
    expect(page.locator(".hand button").first).to_have_attribute("aria-pressed", "true")
    click(page, "Lay")
    expect(page.locator(".turn [role=alert]")).to_contain_text("A meld needs at least")

    Seat(server, game=seat.id).step("follow-hint")
    click(page, "Throw")
    expect(page.locator(".turn [role=alert]")).to_contain_text("another tab")


def test_a_failed_turn_of_another_player_can_be_tried_again(server, page):
    server.use_rules("classic")
    seat = Seat(server)
    seat.play_until("others", random.Random(0))
    page.route("**/step", lambda route: route.fulfill(status=500), times=1)
    page.goto(f"{server.address}#play/{seat.id}")
    click(page, "Try again")
    expect(page.locator(".prompt")).to_contain_text("Your turn")


def test_our_rules(server, page):
    page.goto(f"{server.address}#rules")
    page.get_by_label("We play").select_option("american")
    expect(page.locator("#rules-name")).to_have_text("American")
    page.locator("summary", has_text="Winning").click()
    page.get_by_label("The game ends when a side reaches").fill("lots")
    page.keyboard.press("Tab")
    expect(page.locator("details [role=alert]")).to_contain_text("whole number")
    page.get_by_label("The game ends when a side reaches").fill("6000")
    page.get_by_label("A name for these rules").fill(MARKUP)
    expect(page.locator(".sheet")).to_contain_text("reaches 6,000")
    check_screen(page, "rules")
    click(page, "Keep and use these rules")
    expect(page.locator("#rules-name")).to_have_text(MARKUP)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as a file").click()
    file = {
        "name": "again.toml",
        "mimeType": "text/plain",
        "buffer": Path(download.value.path()).read_bytes(),
    }
    page.get_by_label("Or upload a file of rules").set_input_files(file)
    expect(page.locator("#rules-name")).to_have_text("again")
    assert server.get("rules")["chosen"]["set"] == {"target": 6000}


def test_what_should_i_play(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#advice")
    for name in ("king", "king", "four", "five", "joker"):
        page.get_by_role("button", name=f"Add {name},").click()
    page.get_by_role("button", name="Remove joker").click()
    page.get_by_label("Our melds (a wild joins the last one)", exact=True).check()
    for name in ("queen", "queen", "two"):
        page.get_by_role("button", name=f"Add {name},").click()
    page.get_by_label("Type: The pile").fill("2 4 5 5 6 7 8 8 9 J Q A A K")
    expect(page.get_by_role("button", name="Add king, 5 left")).to_be_visible()
    page.get_by_label("A play of your own").fill("draw")
    click(page, "Get advice")
    report = page.frame_locator("iframe")
    expect(report.locator(".verdict")).to_contain_text("Take the pile")
    expect(report.locator("body")).to_contain_text("draw (yours)")
    check_screen(page, "advice")

    link, verdict = page.url, report.locator(".verdict").inner_text()
    server.post("rules/american/choose")
    page.goto("about:blank")
    page.goto(link)
    expect(report.locator(".verdict")).to_have_text(verdict)
    page.get_by_role("button", name="Add nine,").click()
    expect(page.locator("iframe")).to_have_count(0)

    click(page, "Start again")
    page.get_by_label("Type: Our melds").fill("KKK")
    click(page, "Start a meld of wilds")
    page.get_by_role("button", name="Add joker,").click()
    expect(page.get_by_label("Type: Our melds")).to_have_value("KKK 222Jo")


@pytest.mark.slow
def test_the_forms_under_hand_and_foot(server, page):
    page.goto(f"{server.address}#rules")
    page.get_by_label("We play").select_option("hand-and-foot")
    page.locator("summary", has_text="Scoring").click()
    page.get_by_label("The cost of a red three").fill("300")
    page.get_by_label("A name for these rules").fill("Family")
    expect(page.locator(".sheet")).to_contain_text("a red three costs 300")
    check_screen(page, "rules-with-feet")
    click(page, "Keep and use these rules")
    expect(page.locator("#rules-name")).to_have_text("Family")
    assert server.get("rules")["chosen"]["set"] == {"red_three_penalty": 300}

    page.goto(f"{server.address}#advice")
    for name in ("king", "king", "red three", "five"):
        page.get_by_role("button", name=f"Add {name},").click()
    page.get_by_label("Type: Our melds").fill("KKKKK QQQQQ22")
    page.get_by_label("Type: The pile").fill("4 4 5 5 9 K")
    page.get_by_label("I have picked up my foot").check()
    click(page, "Get advice")
    expect(page.frame_locator("iframe").locator("body")).to_contain_text("take the pile with KK")
    check_screen(page, "advice-with-feet")


@pytest.mark.slow
def test_ask(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#ask")
    page.get_by_label("Games to play").select_option("thorough")
    page.get_by_label("One side").select_option("club")
    check_screen(page, "ask")
    click(page, "Find out: Which of two styles wins?")
    click(page, "Stop")
    expect(page.get_by_text("What was played so far is kept")).to_be_visible()
    check_screen(page, "stopped")
    click(page, "Go on")
    expect(page.frame_locator("iframe").locator(".verdict")).to_contain_text("club is better")
    expect(page.locator("code")).to_contain_text("canasta-sim compare club hold-pairs")
    check_screen(page, "answer")
    page.get_by_role("link", name="Ask another question").click()
    expect(page.get_by_text("club is better")).to_be_visible()


@pytest.mark.slow
def test_review(server, page):
    (record,) = simcore.replay("random", "club", set={"deals": 1})
    page.goto(f"{server.address}#review")
    text = json.dumps({**record, "strategies": [MARKUP] * 4})
    page.get_by_label("The record").set_input_files(
        {"name": "x.jsonl", "mimeType": "text/plain", "buffer": text[:900].encode()}
    )
    expect(page.get_by_text("is cut off in deal 1")).to_be_visible()
    page.get_by_label("The record").set_input_files(
        {"name": "x.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
    )
    click(page, "Next mistake")
    expect(page.locator(".review .message").first).to_contain_text("of the chance to win")
    expect(page.locator(".review")).to_contain_text(MARKUP)
    check_screen(page, "review")

    server.use_rules("classic", deals=1, tie="draw")
    Seat(server).play_until("over", random.Random(0))
    page.get_by_role("link", name="Review", exact=True).click()
    click(page, "Review it")
    expect(page.get_by_role("img", name="The chance to win")).to_be_visible()
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_text("on average over 1 reviewed game")).to_be_visible()
    check_screen(page, "reviews")


def test_a_stopped_server_is_named_and_the_game_goes_on(page, tmp_path):
    first = Server(tmp_path)
    seat = Seat(first)
    seat.play_until("draw", random.Random(0))
    page.goto(f"{first.address}#play/{seat.id}")
    expect(page.locator(".hand")).to_be_visible()
    first.stop()
    expect(page.locator("#banner")).to_contain_text("canasta-sim serve")
    with Server(tmp_path, first.port):
        expect(page.locator("#banner")).not_to_contain_text("canasta-sim serve")
        click(page, "Draw")
        expect(page.locator(".prompt")).to_contain_text("You drew")


def test_the_page_of_a_replay_steps_through_the_game(page, command, tmp_path):
    assert command("replay", "club", "greedy", "--out", tmp_path).code == 0
    page.goto((tmp_path / "report.html").as_uri())
    click(page, "Next deal")
    page.keyboard.press("ArrowRight")
    expect(page.locator("h2:visible")).to_have_text("Deal 2, turn 1")
    check_screen(page, "replay")


def test_keeping_rules_under_a_taken_name_asks_first(server, page):
    server.use_rules("classic", target=3000)
    page.goto(f"{server.address}#rules")
    page.locator("summary", has_text="Winning").click()
    page.get_by_label("The game ends when a side reaches").fill("4000")
    page.get_by_label("A name for these rules").fill("Ours")
    expect(page.locator(".sheet")).to_contain_text("reaches 4,000")
    page.once("dialog", lambda dialog: dialog.dismiss())
    click(page, "Keep and use these rules")
    expect(page.get_by_text("already")).to_be_visible()
    assert server.get("rules")["chosen"]["set"] == {"target": 3000}
    page.once("dialog", lambda dialog: dialog.accept())
    with page.expect_response(lambda response: response.url.endswith("/keep") and response.ok):
        click(page, "Keep and use these rules")
    assert server.get("rules")["chosen"]["set"] == {"target": 4000}


def test_the_page_names_a_damaged_file(server, page):
    damaged = server.home / "games" / f"{'0' * 18}.json"
    damaged.write_text("[")
    page.goto(f"{server.address}#play")
    expect(page.locator("#warnings")).to_contain_text(damaged.name)
    expect(page.get_by_role("button", name="Deal the cards")).to_be_visible()
    check_screen(page, "damaged")
    damaged.unlink()


def test_many_quick_changes_of_a_position_change_the_address_seldom(server, page):
    """Safari throws an error after 100 changes in 30 seconds."""
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#advice")
    page.get_by_text("Scores and other details").click()
    page.evaluate("""() => {
        const replace = history.replaceState.bind(history);
        window.changes = 0;
        history.replaceState = (...given) => (window.changes++, replace(...given));
    }""")
    page.get_by_label("Our score").evaluate("""(box) => {
        for (let score = 1; score <= 150; score++) {
            box.value = score;
            for (const kind of ["input", "change"]) box.dispatchEvent(new Event(kind, {bubbles: true}));
        }
    }""")
    page.wait_for_url("**150**")
    assert page.evaluate("window.changes") < 10
