"""The table in a real browser: by mouse, finger and keyboard, and at every size."""

import random

import pytest
from playwright.sync_api import expect

import simcore
from simcore.cards.packed import WILDS
from simcore.notation.cards import read_cards
from tests.reports.server.pages import check_screen, click, wait_for_table
from tests.reports.server.server import Seat

CORNER = {"x": 8, "y": 20}
SIZES = [(1366, 650), (1024, 768), (768, 1024), (390, 760)]
HIDDEN_CARDS = """() => [...document.querySelectorAll(".hand .card, .meld, .spot, .turn button")]
    .filter((one) => {
        const box = one.getBoundingClientRect();
        const onTop = document.elementFromPoint(box.left + 0.2 * box.width, box.top + 0.2 * box.height);
        return !one.contains(onTop) || box.bottom > innerHeight || box.width < 18;
    })
    .map((one) => one.outerHTML)"""


def sit_down(server, page, stage, preset="classic", seed=0, **options):
    server.use_rules(preset, **options)
    seat = Seat(server, seed=seed)
    seat.play_until(stage, random.Random(0))
    page.goto(f"{server.address}#play/{seat.id}")
    expect(page.locator(".hand")).to_be_visible()
    return seat


def in_hand(page, symbol):
    return page.locator(f'.hand [data-card^="{symbol}:"]')


def choose_cards(page, symbols):
    page.keyboard.press("Escape")
    for symbol in symbols:
        in_hand(page, symbol).and_(page.locator("[aria-pressed=false]")).first.click(position=CORNER)


def play_as_hinted(page, stage):
    """Ask for a hint, and then make that play card by card."""
    with page.expect_response("**/hint") as answered:
        click(page, "Hint")
    groups = answered.value.json()["picture"][1]
    if stage == "draw":
        to_take = [cards for caption, cards, *_ in groups if not caption.startswith(("Draw", "Leave"))]
        if not to_take:
            click(page, page.locator(".turn .main").inner_text())
            return
        top = page.locator(".pile .card").last.get_attribute("data-card").partition(":")[0]
        for cards in to_take:
            if top not in cards and cards:
                choose_cards(page, cards)
                click(page, "Lay")
        choose_cards(page, [card for cards in to_take if top in cards for card in cards])
        click(page, "Take the pile")
        return
    for caption, cards, *_ in groups:
        expect(page.locator(".help")).not_to_be_empty()
        choose_cards(page, cards)
        if caption.lower().endswith("throw"):
            click(page, "Throw")
            return
        if "on the" in caption:
            page.locator(f'.ours .meld.may-go[title*="{caption.split()[-1]}"]').click()
            wait_for_table(page)
        elif all(read_cards(card)[0] in WILDS for card in cards):  # "Lay" would ask which meld they are for.
            expect(page.locator(".ours .may-go").first).to_be_visible()
            page.locator('.ours .may-go:is([title*=" wilds"]:not([title*=" and "]), .new-meld)').first.click()
            wait_for_table(page)
        else:
            click(page, "Lay")
    click(page, page.locator(".turn .main").inner_text())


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
            click(page, page.locator(".turn .main").inner_text())
        else:
            play_as_hinted(page, stage)
        expect(page.locator(".turn [role=alert]")).to_be_empty(timeout=1000)
    expect(page.locator(".sheet h2")).to_contain_text("went out")
    check_screen(page, f"score-{preset}")
    click(page, "Finish the game")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download its record").click()
    assert [answer["legal"] for answer in simcore.verify(download.value.path())] == [True]


@pytest.mark.parametrize("preset", ["classic", "classic-2", "classic-3", "classic-6", "hand-and-foot-pagat"])
def test_everything_fits_at_every_size_with_a_hand_of_thirty(server, page, preset):
    server.use_rules(preset)
    seat, states = Seat(server, "greedy"), []
    while seat.state["stage"] != "score":
        states.append(seat.state)
        seat.play_a_step(random.Random(0))
    fullest = [state for state in states if state["stage"] == "play"][-1]
    fullest["scene"]["seats"][0]["hand"] = [
        f"{rank}:{40 + suit}" for rank in "56789TJQKA" for suit in range(3)
    ]
    page.route(f"**/games/{seat.id}", lambda route: route.fulfill(json=fullest))
    page.goto(f"{server.address}#play/{seat.id}")
    expect(page.locator(".hand .card")).to_have_count(30)
    for width, height in SIZES:
        page.set_viewport_size({"width": width, "height": height})
        page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
        check_screen(page, f"fit-{preset}-{width}")
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        assert page.evaluate(HIDDEN_CARDS) == []


def test_the_table_is_spoken_as_it_is_shown(server, page):
    seat = sit_down(server, page, "draw")
    state, scene = seat.state, seat.state["scene"]
    scene.update(stock=40, pile=["K:0", "T:0"], freezer="")
    scene["seats"][0]["hand"] = ["3r:0", "5:0", "Q:0"]
    scene["sides"][0]["melds"] = [
        {"rank": "9", "name": "nines", "cards": ["9:0", "9:1", "2:0"], "canasta": ""}
    ]
    page.route(f"**/games/{seat.id}", lambda route: route.fulfill(json=state))
    page.reload()
    names = ("red 3", "5", "queen", "2 nines and 1 wild", "Stock 40 cards", "Pile 2 cards with 10 on top")
    for name in names:
        expect(page.get_by_role("button", name=name, exact=True)).to_be_visible()


def test_a_turn_takes_three_keys_and_a_second_tab_is_told(server, page):
    seat = sit_down(server, page, "draw")
    page.keyboard.press("d")
    expect(page.locator(".hand .is-new")).to_have_count(1)
    page.keyboard.press(seat.hand[0][0])
    thrown = page.locator(".hand [aria-pressed=true]").get_attribute("data-card")
    expect(page.locator(".pile")).to_contain_class("may-go")
    page.keyboard.press("l")
    expect(page.locator(".turn [role=alert]")).not_to_be_empty()
    with page.expect_response("**/step") as answered:
        page.keyboard.press("Enter")
    assert answered.value.json()["scene"]["pile"][-1] == thrown

    expect(page.locator(".turn")).to_have_attribute("data-stage", "draw")
    Seat(server, game=seat.id).step("draw")
    click(page, "Draw")
    expect(page.locator(".turn [role=alert]")).to_contain_text("another tab")


def test_a_double_click_makes_one_move(server, page):
    seat = sit_down(server, page, "draw")
    page.locator(".hand .card").first.click(position=CORNER)
    click(page, "Draw")
    page.get_by_role("button", name="Throw").hover()  # This button may come to lie where the first was.
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    wait_for_table(page)
    assert Seat(server, game=seat.id).state["stage"] == "play"


@pytest.mark.parametrize("pointer", ["mouse", "finger"])
def test_cards_are_dragged(server, page, pointer):
    def drag(source, target):
        start, end = source.bounding_box(), target.bounding_box()
        path = [
            (start["x"] + 8, start["y"] + 20),
            (start["x"] + 8, start["y"]),
            (end["x"] + 20, end["y"] + 20),
        ]
        if pointer == "mouse":
            page.mouse.move(*path[0])
            page.mouse.down()
            for point in path[1:]:
                page.mouse.move(*point)
            page.mouse.up()
            return
        touch = page.context.new_cdp_session(page)
        for kind, (x, y) in zip(("touchStart", "touchMove", "touchMove"), path, strict=True):
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    seat = sit_down(server, page, "draw", hand_size=20, opening_minimums=[1000], opening_steps=[])
    drag(page.locator(".stock .spot"), page.locator(".hand"))
    expect(page.locator(".prompt")).to_contain_text("You drew")
    rank = next(rank for rank in "456789TJQKA" if seat.hand.count(rank) >= 3)
    choose_cards(page, [rank] * 3)
    expect(page.locator(".new-meld")).to_contain_class("may-go")
    drag(in_hand(page, rank).first, page.locator(".new-meld"))
    expect(page.locator(".ours .card.set-out")).to_have_count(3)
    expect(page.locator(".opening")).to_contain_text("of 1000")
    click(page, "Take back")
    thrown = in_hand(page, rank).nth(1).get_attribute("data-card")
    with page.expect_response("**/step") as answered:
        drag(in_hand(page, rank).nth(1), page.locator(".pile .spot"))
    assert answered.value.json()["scene"]["pile"][-1] == thrown


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_cards_move_unless_the_user_wants_little_motion(server, page, motion, moves):
    page.emulate_media(reduced_motion=motion)
    sit_down(server, page, "draw")
    page.evaluate("""() => {
        localStorage.pace = 800;
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...given) { window.hasMoved = true; return animate.apply(this, given) };
    }""")
    click(page, "Draw")
    expect(page.locator(".prompt")).to_contain_text("You drew")
    assert page.evaluate("Boolean(window.hasMoved)") == moves


def test_the_pile_is_spread_only_on_request(server, page):
    sit_down(server, page, "draw")
    expect(page.locator(".aside .card")).to_have_count(0)
    click(page, "Settings")
    page.get_by_label("Let me look through the pile").check()
    check_screen(page, "settings")
    click(page, "Close")
    expect(page.locator(".aside .card").first).to_be_visible()


def test_the_tutors_advice_stays_while_it_is_followed(server, page):
    page.add_init_script("localStorage.tutor = true")
    seat = sit_down(server, page, "play", seed=21)
    choose_cards(page, ["Jo"])
    click(page, "Throw")
    check_screen(page, "tutor")
    click(page, "Think again")
    choose_cards(page, seat.hand[:1])
    expect(page.locator(".help")).to_contain_text("it loses about")
    expect(page.locator(".hand .advised").first).to_be_visible()


def test_a_finished_deal_is_looked_through_and_played_again(server, page):
    seat = sit_down(server, page, "draw")
    first_hand = page.locator(".hand").inner_text()
    seat.play_until("score", random.Random(0))
    page.reload()
    click(page, "What would the expert score?")
    expect(page.locator(".sheet")).to_contain_text("The expert, in your seat")
    check_screen(page, "same-cards")
    page.get_by_role("link", name="Look through this deal").click()
    expect(page.locator(".seat .fan .card")).to_have_count(33)
    click(page, "Your next turn")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".prompt")).to_contain_text("You ")
    check_screen(page, "open-deal")
    click(page, "Play these cards again")
    expect(page.locator("h1")).to_have_text("Deal 1 again")
    expect(page.locator(".hand")).to_have_text(first_hand, use_inner_text=True)


def test_a_failed_turn_of_another_player_can_be_tried_again(server, page):
    page.route("**/step", lambda route: route.fulfill(status=500), times=1)
    sit_down(server, page, "others")
    click(page, "Try again")
    expect(page.locator(".turn")).to_have_attribute("data-stage", "draw")
