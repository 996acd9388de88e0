"""The main job of each page, done by clicking in a real browser. Every screen is checked by axe-core."""

import json
import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

import simcore
from tests.reports.server.pages import check_screen, click
from tests.reports.server.server import Seat, Server
from tests.support import MARKUP


def test_our_rules(server, page):
    page.goto(f"{server.address}#rules")
    page.get_by_label("We play").select_option("american")
    expect(page.locator("#rules-name")).to_have_text("American")
    page.locator("summary", has_text="Winning").click()
    page.get_by_label("The game ends when a side reaches").fill("lots")
    expect(page.locator("details [role=alert]")).to_contain_text("whole number")
    page.get_by_label("The game ends when a side reaches").fill("6000")
    page.get_by_label("A name for these rules").fill(MARKUP)
    expect(page.locator(".sheet")).to_contain_text("reaches 6,000")
    check_screen(page, "rules")
    page.get_by_role("link", name="Play", exact=True).click()
    page.get_by_role("link", name="Our rules").click()
    expect(page.locator(".sheet")).to_contain_text("reaches 6,000")
    expect(page.get_by_text("not kept yet")).to_be_visible()
    click(page, "Keep and use these rules")
    expect(page.locator("#rules-name")).to_have_text(MARKUP)
    expect(page.locator(".keep-status")).to_contain_text("Kept.")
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


def test_the_keep_button_does_not_move_under_a_click(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#rules")
    page.get_by_label("A name for these rules").fill("Slow hands")
    page.locator("summary", has_text="Winning").click()
    page.get_by_label("The game ends when a side reaches").fill("7000")
    page.get_by_role("button", name="Keep and use these rules").click(delay=600)
    expect(page.locator("#rules-name")).to_have_text("Slow hands")


def test_a_game_and_a_question_have_the_rules_that_their_page_shows(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#play")
    expect(page.get_by_text("A new game of Classic")).to_be_visible()
    server.post("rules/american/choose")  # As another tab would.
    click(page, "Deal the cards")
    expect(page.locator(".heading")).to_contain_text("Classic")


def test_any_pile_and_any_meld_can_be_entered_by_clicking(server, page):
    def add(*names):
        for name in names:
            page.get_by_role("button", name=f"Add {name},").click()

    server.post("rules/classic/choose")
    page.goto(f"{server.address}#advice")
    page.get_by_label("Type: The pile").click()
    add("2", "an unknown card", "king")
    expect(page.get_by_label("Type: The pile")).to_have_value("2 ? K")
    page.get_by_label("Type: Our melds").click()
    add("queen", "queen", "9", "2", "queen", "joker")
    expect(page.get_by_label("Type: Our melds")).to_have_value("QQQJo 92")
    page.get_by_role("button", name="Remove 9").click()
    expect(page.get_by_label("Type: Our melds")).to_have_value("QQQJo")
    expect(page.get_by_label("Type: My hand")).to_have_value("")


def test_what_should_i_play(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#advice")
    for name in ("king", "king", "4", "5", "joker"):
        page.get_by_role("button", name=f"Add {name},").click()
    page.get_by_role("button", name="Remove joker").click()
    page.get_by_label("Our melds", exact=True).check()
    for name in ("queen", "queen", "2"):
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
    page.get_by_role("button", name="Add 9,").click()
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
    for name in ("king", "king", "red 3", "5"):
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
    click(page, "Find out: Which of two players wins?")
    click(page, "Stop")
    expect(page.get_by_text("What was played so far is kept")).to_be_visible()
    check_screen(page, "stopped")
    click(page, "Go on")
    page.get_by_role("link", name="Ask", exact=True).click()
    page.get_by_role("link", name="Who wins: a good club player").first.wait_for()
    expect(
        page.get_by_text("So a good club player is better")
    ).to_be_visible()  # The list keeps itself up to date.
    page.get_by_role("link", name="Who wins: a good club player").first.click()
    expect(answer_on(page)).to_contain_text("Under the “Classic” rules, a good club player wins")
    expect(page.locator("code")).to_be_hidden()
    expect(page.locator("code")).to_contain_text("canasta-sim compare club hold-pairs")
    check_screen(page, "answer")


def answer_on(page):
    return page.frame_locator("iframe").locator(".verdict")


@pytest.mark.slow
def test_a_tip_and_odds_from_menus(server, page):
    server.use_rules("american")
    page.goto(f"{server.address}#ask")
    page.get_by_label("Games to play").select_option("quick")
    tip = page.locator(".panel", has_text="Is my tip any good?")
    expect(tip.locator(".sentence")).to_have_text(
        "Draw, and leave the pile, if the pile has fewer than 5 cards."
    )
    tip.get_by_label("if: the number").fill("0")
    expect(tip.get_by_role("alert").first).to_contain_text("can never happen")
    tip.get_by_label("if: the number").fill("30")
    tip.get_by_role("button", name="+ and…").click()
    tip.get_by_label("if: what").last.select_option(label="your side has opened")
    expect(tip.locator(".sentence")).to_contain_text("fewer than 30 cards and your side has opened.")
    click(page, "Find out: Is my tip any good?")
    expect(answer_on(page)).to_contain_text("Under the “Ours” rules it does not pay")
    check_screen(page, "tip")

    page.get_by_role("link", name="Ask another question").click()
    page.get_by_label("Games to play").select_option("quick")
    page.get_by_label("Split the answer by").first.select_option("pairs")
    click(page, "Find out: What are the odds?")
    expect(answer_on(page)).to_contain_text("the chance that you could take the pile runs from")
    check_screen(page, "odds")


@pytest.mark.slow
def test_a_player_of_ones_own(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#players")
    click(page, "Start a new player")
    page.get_by_label("Its name").fill(MARKUP)
    click(page, "Add this line")
    expect(page.locator(".lines li")).to_have_count(1)
    click(page, "Add this line")
    expect(page.get_by_text("comes before it")).to_be_visible()
    page.get_by_label("The action").select_option("discard +")
    page.get_by_label("if: what").select_option(label="the card is wild")
    click(page, "Add this line")
    expect(page.locator(".lines li").last).to_contain_text("Score a wild +10.")
    page.reload()
    expect(page.locator(".lines li")).to_have_count(2)
    check_screen(page, "player")
    editor = page.url
    click(page, "Play the match")
    expect(answer_on(page)).to_contain_text(f"“{MARKUP}” wins")
    expect(answer_on(page)).to_contain_text("So a good club player is better.")
    page.goto(editor)
    page.get_by_role("link", name="Sit down against it").click()
    click(page, "Deal the cards")
    expect(page.locator(".heading")).to_contain_text(MARKUP)


@pytest.mark.slow
def test_a_lesson_is_played_through(server, page):
    server.post("rules/classic/choose")
    page.goto(f"{server.address}#lessons")
    page.get_by_label("Hands in a lesson").select_option("4")
    page.get_by_label("The theme").select_option("when-to-go-out")
    check_screen(page, "lessons")
    click(page, "Deal the hands")
    hand = page.frame_locator("iframe").locator(".hand").first
    expect(hand.locator(".choices")).to_be_visible()
    expect(hand.locator("p")).to_be_hidden()
    hand.get_by_label("Go out", exact=True).check()
    expect(hand.locator("p")).to_contain_text("more games in 100")
    check_screen(page, "lesson")


@pytest.mark.slow
def test_review(server, page):
    (record,) = simcore.replay("random", "club", set={"deals": 1})
    page.goto(f"{server.address}#review")
    text = json.dumps({**record, "strategies": [MARKUP] * 4})
    page.get_by_label("The record").set_input_files(
        {"name": "x.jsonl", "mimeType": "text/plain", "buffer": text[: text.index("}", 900) + 1].encode()}
    )
    expect(page.get_by_text("is cut off in deal 1")).to_be_visible()
    page.get_by_label("The record").set_input_files(
        {"name": "x.jsonl", "mimeType": "text/plain", "buffer": text.encode()}
    )
    click(page, "Next mistake")
    expect(page.get_by_text("The rules were classic with deals=1.")).to_be_visible()
    expect(page.locator(".review .message").first).to_contain_text("of the chance to win")
    expect(page.locator(".review .message").first).to_be_in_viewport()
    expect(page.locator(".review")).to_contain_text(MARKUP)
    check_screen(page, "review")

    server.use_rules("classic", deals=1, tie="draw")
    Seat(server).play_until("over", random.Random(0))
    page.get_by_role("link", name="Review", exact=True).click()
    click(page, "Review it")
    expect(page.get_by_role("img", name="The chance to win")).to_be_visible()
    expect(page.locator("main")).to_contain_text("You made")
    expect(page.locator("main")).not_to_contain_text("Seat 0", ignore_case=True, use_inner_text=True)
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.get_by_text("on average over 2 reviewed games")).to_be_visible()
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
