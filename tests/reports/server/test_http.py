"""The server, through HTTP: whole games, what it refuses, and what survives a restart."""

import json
import random
import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
import tomllib

import httpx
import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import simcore
from reports.content.results import document_of
from reports.content.rules.form import rule_form
from reports.content.table import table_state
from reports.content.table.help import hint
from reports.server.guard import Guard
from simcore.api import ACE
from simcore.play.sitting import Setup, Sitting
from simcore.rules.options import options_of
from simcore.rules.sheet import rule_sheet
from tests import oracle
from tests.reports.server.server import Seat, Server
from tests.strategies.test_contract import redeal
from tests.support import MARKUP, PRESETS, PROGRAM, random_rules_of_both_games, rules_of


def play_to_the_end(server, level, seed):
    seat = Seat(server, level, seed=seed)
    seat.play_until("over", random.Random(seed))
    return server.get(f"games/{seat.id}/record")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.slow
def test_a_whole_game_gives_a_record_that_the_oracle_passes(server, preset):
    server.use_rules(preset, max_deals=3)
    record = play_to_the_end(server, "club", PRESETS.index(preset))
    assert oracle.judge_record(record) == {"legal": True}


@pytest.mark.slow
def test_nobody_is_stuck_under_odd_rules(server):
    for seed, rules in enumerate(random_rules_of_both_games(8)):
        server.use_rules(rules.preset, **{**rules.changes, "max_deals": 1})
        assert oracle.judge_record(play_to_the_end(server, "greedy", seed)) == {"legal": True}


def test_hints_alone_play_a_deal_against_master(server):
    server.use_rules("classic", deals=1, hand_size=7, canastas_to_go_out=0)
    seat = Seat(server, "master")
    while seat.state["stage"] != "score":
        seat.step("go-on" if seat.state["stage"] == "others" else "follow-hint")
    rows = {row["name"]: row["points"] for row in seat.state["sheet"]["rows"]}
    parts = (rows[name] for name in ("Base", "Cards on the table", "Cards left in hand"))
    assert list(map(sum, zip(*parts, strict=True))) == rows["This deal"]


def test_the_tutor_warns_of_a_blunder_and_lets_a_good_play_pass(server):
    server.use_rules("classic")
    seat, rng, warnings = Seat(server), random.Random(0), []
    for _ in range(4):
        seat.play_until("play", rng)
        before = seat.state
        wilds = [card for card in seat.hand if card in ("2", "Jo")]
        if seat.step("throw", cards=(wilds or seat.hand)[-1:], with_tutor=True)["warning"]:
            warnings.append(seat.state["warning"]["text"])
            assert server.get(f"games/{seat.id}") == {**before, "lead_up": []}
            seat.step("follow-hint", with_tutor=True)
    assert warnings and all("it loses about" in warning for warning in warnings)
    seat.play_until("play", rng)
    *_, (_, best_discard, *_) = server.post(f"games/{seat.id}/hint")["picture"][1]
    assert seat.step("throw", cards=best_discard, with_tutor=True)["warning"] is None


def test_an_illegal_move_is_explained_and_changes_nothing(server):
    server.use_rules("classic", opening_minimums=[1000], opening_steps=[])
    seat = Seat(server)
    seat.play_until("draw", random.Random(0))
    assert "First draw" in seat.try_step("throw", cards=seat.hand[:1]).json()["error"]
    before = seat.step("draw")
    assert "holds" in seat.try_step("lay", cards=["K"] * 9).json()["error"]
    assert "final" in seat.try_step("take-back").json()["error"]
    assert "at least" in seat.try_step("lay", cards=seat.hand[:1]).json()["error"]
    assert server.get(f"games/{seat.id}") == {**before, "lead_up": []}
    stale = server.client.post(f"games/{seat.id}/step", json={"do": "draw", "changes": before["changes"] - 1})
    assert stale.status_code == 409 and "another tab" in stale.json()["error"]


def test_an_opening_take_uses_the_pair_unasked():
    def first_turn(seed):
        sitting = Sitting.new(Setup("classic", {}, "", "club", True, seed, began=""))
        while not sitting.person.is_to_act:
            sitting.person.go_on(with_bots=True)
        return sitting.person

    people = map(first_turn, range(1000))
    person = next(
        one for one in people if one.view.top == ACE and one.view.hand.count(ACE) > 1 and not one.view.opened
    )
    assert str(person.taking([]).laid) == "AAA"


def test_the_browser_gets_no_hidden_card(server):
    sitting = Sitting.new(Setup("american-league", {}, "", "club", True, seed=987654321, began=""))
    rng = random.Random(0)
    for _ in range(12):
        while not sitting.person.is_to_act:
            sitting.person.go_on(with_bots=True)
        seen = json.dumps([table_state(sitting), hint(sitting)[1:]])
        now = sitting.moments()[-1] or sitting.moments()[-2]
        hidden = [*now[-1].layout.hands[1:], *now[-1].layout.packets]
        assert not [card for cards in hidden for card in cards if f'"{card.name}"' in seen]
        as_dealt, sitting.play.game = sitting.play.game, sitting.play.game.copy()
        redeal(sitting.play.game, 0, rng)
        sitting.changes += 1
        seen_again = json.dumps([{**table_state(sitting), "changes": sitting.changes - 1}, hint(sitting)[1:]])
        assert seen_again == seen and "987654321" not in seen
        sitting.play.game = as_dealt
        sitting.person.commit(hint(sitting).action)
        sitting.changes += 1

    seat = Seat(server, seed=987654321)
    assert "987654321" not in json.dumps([seat.state, server.get("games")])
    assert server.client.get(f"games/{seat.id}/record").status_code == 400
    assert server.client.post(f"reviews/of-game/{seat.id}", json={}).status_code == 400


def test_only_its_own_pages_are_served(server):
    client = server.client
    assert client.get("rules", headers={"Host": "example.org"}).status_code == 403
    for origin in ("http://example.org", "null", ""):
        assert client.post("rules/bga/choose", json={}, headers={"Origin": origin}).status_code == 403
    assert server.upload("rules/upload", b" " * 2_000_001).status_code == 413


def test_no_request_names_a_path(server, write):
    file = write("mine.toml", "target = 1234")
    for path, content in [
        ("rules/check", {"preset": file}),
        ("games", {"level": write("mine.py", 'BASE = "club"')}),
        ("games", {"level": write("plain.py", "def play(position): ...")}),
        ("questions", {"kind": "styles", "first": file, "second": "club"}),
        ("questions", {"kind": "house-rule", "other_rules": file}),
        ("questions", {"kind": "habit", "tip": file}),
        ("questions", {"kind": "line", "tip": file}),
        ("questions", {"kind": "odds", "event": "took", "first": file}),
        ("players", {"name": "x", "base": file}),
    ]:
        refused = server.client.post(path, json={**content, "rules": "classic"})
        assert refused.status_code == 400 and "required" not in refused.text
    (record,) = simcore.replay("club", "club", set={"max_deals": 1})
    assert "preset" in server.upload("reviews/upload", json.dumps({**record, "rules": file})).json()["error"]
    assert "preset" in server.upload("rules/upload", f"base = {json.dumps(file)}").json()["error"]
    assert server.client.get("games/..%2Fchosen-rules").status_code == 404


def test_rules_go_out_and_come_back_as_the_same_file(server):
    server.post("rules/keep", name=MARKUP, preset="bga", options={"target": "3,000", "talons": "4, 3"})
    chosen = server.get("rules")["chosen"]
    text = server.client.get(f"rules/{chosen['id']}/file").text
    assert tomllib.loads(text) == {"base": "bga", "target": 3000, "talons": [4, 3]}
    again = server.upload("rules/upload?name=club.toml", text.encode("utf-16")).json()["chosen"]
    assert (again["name"], again["options"]) == ("club", chosen["options"])
    assert MARKUP not in server.client.get(f"rules/{chosen['id']}/sheet").text
    refused = server.client.post("rules/check", json={"preset": "classic", "options": {"hand_size": 99}})
    assert refused.json()["error"].startswith("Cards dealt to each player: ")


def test_uploads_of_one_name_are_numbered(server):
    uploads = [server.upload("rules/upload?name=Tuesday.toml", 'base = "classic"') for _ in range(20)]
    names = [upload.json()["chosen"]["name"] for upload in uploads]
    assert names == ["Tuesday", *(f"Tuesday ({number})" for number in range(2, 21))]


@pytest.mark.parametrize("damage", ["{}", "[]", "", '{"setup": 3, "state": "running", "name": [], "set": 1}'])
def test_a_damaged_file_is_named_and_spoils_nothing_else(tmp_path, damage):
    name = f"{'0' * 18}.json"
    for shelf in ("rules", "games", "runs"):
        (tmp_path / shelf).mkdir()
        (tmp_path / shelf / name).write_text(damage)
    (tmp_path / "chosen-rules.json").write_text(damage)
    with Server(tmp_path) as server:
        for page, key in (("rules", "kept"), ("games", "games"), ("reviews", "reviews")):
            answer = server.client.get(page)
            assert answer.json()[key] == [] and name in answer.headers["Canasta-Warnings"]
        assert "damaged" in server.client.get(f"games/{'0' * 18}").json()["error"]
        assert Seat(server).hand


def test_only_the_holder_of_the_token_comes_in(server):
    with httpx.Client(base_url=server.origin, headers={"Origin": server.origin}, trust_env=False) as stranger:
        for path in ("/", "/?token=", "/?token=é", f"/?token={'0' * 48}", "/api/rules", "/main.js"):
            assert stranger.get(path).status_code == 403
        assert stranger.post("/api/rules/bga/choose", json={}).status_code == 403
        assert stranger.get(server.address, follow_redirects=True).url == f"{server.origin}/"
        assert stranger.get("/api/rules").status_code == 200
    assert sys.platform == "win32" or server.home.stat().st_mode & 0o077 == 0


def test_the_usual_port_needs_no_number_in_the_address(tmp_path):
    guard = Guard(tmp_path)
    app = FastAPI()
    app.middleware("http")(guard)
    app.get("/")(lambda: "in")
    assert TestClient(app, base_url="http://localhost").get(f"/?token={guard.token}").json() == "in"
    assert TestClient(app, base_url="http://example.org").get(f"/?token={guard.token}").status_code == 403
    launch = f"/?token={guard.launch_token}"
    codes = [TestClient(app, base_url="http://localhost").get(launch).status_code for _ in range(2)]
    assert codes == [200, 403]


def test_a_large_upload_that_is_no_record_is_refused_briefly(server):
    (record,) = simcore.replay("club", "club", set={"max_deals": 1})
    for content in (json.dumps({**record, "deals": [{}] * 200_000}), "{}\n" * 300_000):
        refused = server.upload("reviews/upload", content)
        assert refused.status_code == 400 and len(refused.text) < 500
    assert server.upload("reviews/upload", iter([b" " * 100])).status_code == 413


def test_rules_are_not_replaced_unasked(server):
    server.post("rules/keep", name="Friday", preset="classic", options={"target": 3000})
    again = {"name": "Friday", "preset": "classic", "options": {"target": 4000}}
    assert server.client.post("rules/keep", json=again).status_code == 409
    assert server.get("rules")["chosen"]["set"] == {"target": 3000}
    assert server.post("rules/keep", **again, replace=True)["chosen"]["set"] == {"target": 4000}


def test_what_has_two_readings_is_refused_and_a_warning_reaches_the_page(server):
    def check(**options):
        return server.client.post("rules/check", json={"preset": "classic", "options": options})

    error = check(three_scores="100,300,500,1,200").json()["error"]
    assert "1200" in error and "1, 200" in error
    asked = {"rules": {"preset": "classic"}, "position": {"hand": "KK45", "score": "500,300"}, "tried": ""}
    assert "500300" in server.client.post("advice", json=asked).json()["error"]
    assert "wild_canasta" in check(wild_canasta=1234).headers["Canasta-Warnings"]


def test_a_question_that_is_refused_fails_with_the_reason(server):
    server.use_rules("classic", deals=1)
    run = server.ask(kind="styles", first="club", second="greedy", effort="thorough")
    server.post(f"runs/{run['id']}/stop")
    folder = server.home / "runs" / run["id"]
    shutil.rmtree(folder, ignore_errors=True)
    folder.write_text("A file is in the way.")
    server.post(f"runs/{run['id']}/resume")
    while (run := server.get(f"runs/{run['id']}"))["state"] in ("waiting", "running"):
        time.sleep(0.05)
    assert run["state"] == "failed" and run["id"] in run["error"]


def test_every_page_works_under_random_rules(server):
    for rules in random_rules_of_both_games(30):
        server.use_rules(rules.preset, **rules.changes)
        chosen = server.get("rules")["chosen"]
        assert rules_of(chosen["preset"], chosen["set"]).options == rules.options
        for path in (
            f"rules/{chosen['id']}/questions",
            f"rules/{chosen['id']}/menus",
            "games",
            "reviews",
            f"rules/{chosen['id']}/sheet",
            f"rules/{chosen['id']}/file",
        ):
            assert server.client.get(path).status_code == 200, (path, rules.changes)


def test_downloads_are_not_plain_text(server):
    """Safari would add .txt to their names."""
    server.use_rules("classic", deals=1, tie="draw")
    seat = Seat(server)
    seat.play_until("over", random.Random(0))
    for path in (f"games/{seat.id}/record", f"rules/{server.get('rules')['chosen']['id']}/file"):
        assert server.client.get(path).headers["Content-Type"].startswith("application/")


def test_only_a_finished_deal_is_shown_open_or_played_again(server):
    server.use_rules("classic")
    seat = Seat(server)
    seat.play_until("score", random.Random(0))
    seat.step("next-deal")
    first_hand, totals = seat.hand, [side["total"] for side in seat.state["seating"]["sides"]]
    for path in ("2/as-played-by/you", "2/as-played-by/expert", "2/same-cards", "3/as-played-by/expert"):
        assert server.client.get(f"games/{seat.id}/deals/{path}").status_code == 400
    assert server.client.post(f"games/{seat.id}/deals/2/again", json={}).status_code == 400

    seat.play_until("score", random.Random(0))
    last_scene, sheet = seat.state["scene"], seat.state["sheet"]
    seat.step("next-deal")
    shown = server.get(f"games/{seat.id}/deals/2/as-played-by/you")
    assert shown["sheet"] == sheet and shown["scenes"][-1]["seats"] == last_scene["seats"]
    again = Seat(server, game=server.post(f"games/{seat.id}/deals/2/again")["id"])
    assert (again.hand, [side["total"] for side in again.state["seating"]["sides"]]) == (first_hand, totals)
    again.play_until("over", random.Random(1))
    assert (
        again.try_step("next-deal").status_code == 400
    )  # That would show the cards of the game's next deal.
    first_time, _, experts = server.get(f"games/{again.id}/deals/2/same-cards")["rows"]
    by_expert = server.get(f"games/{seat.id}/deals/2/as-played-by/expert")["sheet"]
    for row, its_sheet in ((first_time, sheet), (experts, by_expert)):
        assert row["points"] == next(one["points"] for one in its_sheet["rows"] if one["name"] == "This deal")


def test_the_last_screen_gives_the_totals_from_before_the_last_deal(server):
    server.use_rules("classic", deals=2, tie="draw")
    seat = Seat(server)
    seat.play_until("over", random.Random(0))
    rows = {row["name"]: row["points"] for row in seat.state["sheet"]["rows"]}
    record = server.get(f"games/{seat.id}/record")
    assert [side["total"] for side in seat.state["seating"]["sides"]] == record["deals"][0]["points"]
    assert (rows["Before this deal"], rows["Total"]) == (record["deals"][0]["points"], record["scores"])


@pytest.mark.parametrize(
    ("position", "tried"),
    [({}, ""), ({"hand": "KK45"}, "throw 4"), ({"hand": "KK45", "hand_sizes": "3"}, "")],
)
def test_a_refusal_of_advice_names_no_option(server, position, tried):
    asked = {"rules": {"preset": "classic"}, "position": position, "tried": tried}
    error = server.client.post("advice", json=asked).json()["error"]
    assert "--" not in error and "_" not in error


@pytest.mark.parametrize("preset", ["american", "hand-and-foot"])
def test_the_form_has_every_option_under_the_sheets_headings(preset):
    options = rules_of(preset).options
    form = rule_form(options.game)
    shown = [field["option"] for fields in form.values() for field in fields]
    assert sorted(shown) == sorted(options_of(options.game))
    assert list(form) == list(rule_sheet(options))


@pytest.mark.slow
def test_each_question_is_answered_in_a_players_words_and_as_its_command_would(server, command, monkeypatch):
    server.use_rules("classic", deals=1)
    for question in (
        {"kind": "styles", "first": "club", "second": "greedy"},
        {"kind": "habit", "tip": "count-cards"},
        {"kind": "line", "tip": "draw if pile < 5 and we_opened"},
        {"kind": "odds", "event": "could_take", "when": "not we_opened", "by": "our_minimum"},
        {"kind": "freezing"},
        {"kind": "house-rule", "other_rules": "classic"},
    ):
        run = server.wait_for(server.ask(effort="quick", **question))
        page = server.client.get(f"runs/{run['id']}/answer").text
        text = re.sub(r"<[^>]*>", " ", page.partition("<body>")[2]) + run["title"]
        assert "“Ours”" in run["verdict"] and not re.search(
            r"_|--|canasta-sim|toml|greedy|\bclub\b(?! player)", text
        )
        monkeypatch.chdir(run.get("folder", "."))
        saved = simcore.load_run(server.home / "runs" / run["id"] / "run").result
        assert document_of(saved).verdict in " ".join(command(*shlex.split(run["command"])[1:]).out.split())


@pytest.mark.slow
def test_games_and_runs_survive_a_crash(tmp_path):
    first = Server(tmp_path)
    seat = Seat(first)
    for _ in range(30):
        seat.play_a_step(random.Random(0))
    run = first.ask(kind="styles", first="club", second="greedy", effort="thorough")
    first.wait_for(run, lambda run: run.get("share"))
    first.post(f"runs/{run['id']}/stop")
    assert first.get(f"runs/{run['id']}")["state"] == "stopped"
    first.post(f"runs/{run['id']}/resume")
    first.wait_for(run, lambda run: run.get("share"))

    second = subprocess.run([*PROGRAM, "serve", "--data", tmp_path], capture_output=True, text=True)
    assert second.returncode == 2 and first.address in second.stderr
    first.stop(kill=True)

    with Server(tmp_path, first.port) as again:
        assert again.address == first.address
        assert Seat(again, game=seat.id).state == {**seat.state, "lead_up": []}
        assert "a good club player is better" in again.wait_for(run)["verdict"]


def test_a_port_in_use_is_named(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        outcome = command("serve", "--port", taken.getsockname()[1], "--data", tmp_path)
    assert outcome.code == 2 and "is in use" in outcome.err
