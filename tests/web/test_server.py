"""The server: its guards, its limits, and what it answers."""

import base64
import json
import re
import signal
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection

import pytest
from serving import ENDLESS, eventually

import slide
from slide import library
from slide.model.moves import unpack
from slide.web import answers, hints, layouts, server, wire
from slide.web.bodies import MAX_BODY_BYTES
from slide.web.searches import Limits, Searcher

CLASSIC = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n"


def encoded(*files):
    return [base64.b64encode(file).decode() for file in files]


@pytest.mark.parametrize("host", ["example.com", "localhost.example.com", "127.0.0.1.example", ""])
def test_a_foreign_host_is_refused(site, host):
    assert site.request("GET", "/", headers={"Host": host}).status == 403
    assert site.request("POST", "/api/setup", "{}", {"Host": host}).status == 403


@pytest.mark.parametrize("origin", ["http://example.com", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin_is_refused(site, origin):
    assert site.request("POST", "/api/setup", "{}", {"Origin": origin}).status == 403


@pytest.mark.parametrize("name", ["localhost", "127.0.0.1"])
def test_the_page_itself_is_answered(site, name):
    headers = {"Host": f"{name}:{site.port}", "Origin": f"http://{name}:{site.port}"}
    response = site.request("POST", "/api/setup", "{}", headers)
    assert response.status == 200
    assert "default-src 'self'" in response.getheader("Content-Security-Policy")
    assert response.getheader("Cache-Control") == "no-cache"


def test_what_a_plain_form_could_send_is_refused(site):
    assert site.request("POST", "/api/setup", "{}", {"Content-Type": "text/plain"}).status == 415
    assert site.request("GET", "/api/setup").status == 405


def test_an_oversized_body_is_refused_before_it_is_sent(site):
    headers = {"Content-Length": str(MAX_BODY_BYTES + 1)}
    assert site.request("POST", "/api/read", None, headers).status == 413


def test_an_oversized_body_of_unstated_length_is_refused(site):
    chunks = iter([b" " * MAX_BODY_BYTES, b"{}"])
    assert site.request("POST", "/api/setup", chunks).status == 413


def test_no_request_reads_a_file(site, tmp_path, monkeypatch):
    file = tmp_path / "board"
    file.write_text(CLASSIC)
    monkeypatch.chdir(tmp_path)
    for name in (str(file), "board", "../boards/klotski"):
        assert site.post("bundled", name=name)[0] == 422
        assert site.post("read", text=name)[0] == 422
        assert site.post("pack", pack=name)[0] == 404
    index = "board,goal\nboard,board\nboard,board\n"
    assert "cannot open" in site.post("read", text=index, orPack=True)[1]["error"]
    for path in ("/board", "/../app.py", "/js/%2e%2e/%2e%2e/app.py", "/js"):
        assert site.request("GET", path).status == 404


@pytest.mark.parametrize("body", ["", "[]", "{", "[" * 100_000, b"\xff"], ids=len)
def test_a_body_that_is_no_object_is_refused(site, body):
    assert site.request("POST", "/api/read", body).status == 400


def test_any_wrong_field_gets_an_error_and_not_a_failure(site):
    puzzle = site.ask("read", text=CLASSIC)["puzzle"]
    requests = {
        "read": {"text": CLASSIC, "format": None},
        "bundled": {"name": "dads"},
        "decode": {"files": encoded(b"A."), "name": "a", "format": None},
        "generate": {"height": 4, "width": 4, "spaces": 4, "mix": "tiles", "seed": 1},
        "solve": site.question(CLASSIC),
        "hurry": {"search": "none of them"},
        "level": {"pack": "klotski-levels", "level": 1},
        "previews": {"pack": "klotski-levels", "first": 1, "count": 1},
        "save": {"text": "A.\n\n.A", "title": "a"},
        "export": {"text": "A.\n\n.A", "title": "a"},
        "design": {"preset": "fifteen", "difficulty": "very easy", "seed": 1},
    }
    for junk in (None, -1, 1.5, 10**30, "\ud800", [], [[]], [{}], [[1, None]], {"a": 1}):
        bodies = [(name, body | {key: junk}) for name, body in requests.items() for key in body]
        edits = [{key: junk} for key in (*puzzle, "otherGoals")]
        edits += [
            {"pieces": [puzzle["pieces"][0] | {key: junk}]} for key in ("doors", "lock", "group")
        ]
        bodies += [("write", {"puzzle": puzzle | edit}) for edit in edits]
        for name, body in bodies:
            status, answer = site.post(name, **body)
            assert status == 200 or (status in (400, 404, 422) and answer["error"]), (name, body)


def test_a_mistake_comes_with_its_line(site):
    status, fault = site.post("read", text="3 3\n0 0 1 1\n1 O 1 1\n")
    assert (status, fault["line"]) == (422, 3)
    assert "not a number" in fault["error"]
    assert "^" in fault["excerpt"]


def test_advice_names_the_pages_controls_and_not_options(site):
    (note,) = site.ask("read", text="AB.\n\n..A")["notes"]
    strict = "1 3\n0 0 1 1\n0 1 1 1\ngoal\n1 3\n0 2 1 1"
    reason = site.ask("solve", **site.question(strict))["answer"]["reason"]
    digits = site.post("read", text="2200\n2200\n0440\n0440\n0000")[1]["error"]
    for message, advice in (note, "under Edit"), (reason, "size line"), (digits, "list of formats"):
        assert advice in message
        assert not re.search("--|=", message)
    assert site.post("read", text="")[1]["error"] == "the text is empty"
    assert "add a line “goal”" in site.post("read", text="1 2\n0 0 1 1")[1]["error"]


def test_the_help_gives_the_games_own_limits(run):
    words = " ".join(run("play --help")[1].split())
    assert f"By default, {Limits().time_limit}." in words
    assert f"By default, {Limits().memory_limit >> 30}G." in words


def test_a_solution_starts_from_the_position_given(site):
    question = site.question("A..\n\n..A\n", "steps")
    answer = site.ask("solve", **question | {"places": [[0, 1]]})["answer"]
    assert base64.b64decode(answer["slides"]) == bytes([0, 1, 0, 2])
    assert site.post("solve", **question | {"places": [[0, 3]]})[0] == 422


@pytest.mark.parametrize(
    ("limit", "word", "text"),
    [
        ({"time_limit": 0.2}, "time", ENDLESS),
        # The search for tiles stores no positions, so it would not meet this limit.
        ({"memory_limit": 2**22}, "memory", slide.to_text(slide.load("pandemonium"), "json")),
    ],
    ids=["time", "memory"],
)
def test_a_search_stops_at_the_servers_limits(site_with, limit, word, text):
    site = site_with(**limit)
    answer = site.ask("solve", **site.question(text))["answer"]
    assert answer["status"] == "stopped"
    assert word in answer["reason"]
    assert not re.search("--|=|tried", answer["reason"])


def test_the_best_solution_comes_with_its_bound_unless_it_is_proved(site, monkeypatch):
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 0)
    monkeypatch.setattr(answers, "_SECONDS_TO_IMPROVE", 0)
    answer = site.ask("solve", **site.question(ENDLESS, None), best="steps")["answer"]
    assert (answer["status"], answer["optimal"]) == ("solved", None)
    assert 1 < answer["least"]["steps"] < answer["length"]["steps"]
    assert slide.check(slide.parse(ENDLESS), base64.b64decode(answer["slides"]))
    answer = site.ask("solve", **site.question(CLASSIC, None), best="steps", patient=True)["answer"]
    assert (answer["optimal"], answer["length"]["steps"]) == ("steps", 116)


@pytest.mark.parametrize(
    "fields", [{"best": "fast"}, {"optimal": "moves"}, {"patient": "yes"}], ids=str
)
def test_a_bad_request_for_the_best_solution_is_refused(site, fields):
    assert site.post("solve", **site.question(CLASSIC, None) | {"best": "moves"} | fields)[0] == 400


def test_searches_are_few_and_end_when_nobody_waits(site_with):
    site = site_with(searches=1)
    first = site.send("POST", "/api/solve", json.dumps(site.question(ENDLESS)))
    with closing(first), first.getresponse() as response:
        assert json.loads(response.readline())["progress"]["limit"] == 60
        assert "busy" in site.ask("solve", **site.question(CLASSIC))["error"]
        assert site.running == 1
    eventually(lambda: site.running == 0, seconds=10)
    assert site.ask("solve", **site.question(CLASSIC))["answer"]["length"]["moves"] == 81


def test_the_best_lengths_are_given_only_where_proved(site_with):
    site = site_with(time_limit=0.3)
    assert site.ask("best", text="A..\n\n..A")["answer"]["shortest"] == {"moves": 1, "steps": 2}
    assert site.ask("best", text=ENDLESS)["answer"] == {"solvable": True, "shortest": {}}
    assert site.ask("best", text="A#.\n\n..A")["answer"] == {"solvable": False, "shortest": {}}


@pytest.mark.parametrize("memory", [64 * 2**20, 1], ids=["looked up", "searched for"])
@pytest.mark.parametrize(("metric", "distance"), [("moves", 81), ("straight", 90), ("steps", 116)])
def test_a_hint_is_the_start_of_a_shortest_solution(monkeypatch, memory, metric, distance):
    monkeypatch.setattr(hints, "_MEMORY_TO_EXPLORE", memory)
    monkeypatch.setattr(hints, "_SECONDS_TO_EXPLORE", 60)
    monkeypatch.setattr(answers, "_SECONDS_FOR_EXACT", 60)
    puzzle = slide.parse(CLASSIC)
    answer = hints.Hints().hint(Searcher(Limits()), puzzle, puzzle, metric)
    slides = unpack(answer["slides"])
    assert answer["distance"] == distance
    assert (len(slides) <= 2) == (memory > 1)
    done = getattr(slide.check(puzzle, slides).length, metric)
    rest = slide.search(puzzle.start.apply(slides), puzzle.goal, partial=True, optimal=metric)
    assert done + getattr(rest.length, metric) == distance > distance - done


def test_a_hint_claims_no_distance_that_is_not_proved(site_with):
    site = site_with(time_limit=0.2)
    assert site.ask("hint", **site.question(ENDLESS))["answer"]["distance"] is None
    assert site.ask("hint", **site.question("A#.\n\n..A"))["answer"]["status"] == "unsolvable"


def test_each_bundled_puzzle_reaches_the_page_unchanged():
    for entry in library.entries():
        assert layouts.read(layouts.bundled(entry)) == slide.load(entry.name), entry.name


@pytest.mark.parametrize(
    "document",
    [
        {"start": ["AAB", "A.B"], "goal": [".AA", ".A."]},
        {"start": ["A#", "BB"], "goal": ["A.", ".."]},
        {"start": ["AB."], "goal": ["..A"], "distinct": "A"},
        {"start": ["AA.", "B.."], "goal": [".AA", "..."], "axis_locked": True},
        {"start": ["A.A."], "goal": [".A.A"]},
        {"start": ["12", "3."], "goal": [".1", ".."]},
        {"start": ["A" + "." * 19], "goal": ["." * 19 + "A"]},
        {"start": ["..", ".."], "goal": ["..", ".."]},
        {"start": ["AB."], "goals": [["..A"], [".BA"]], "doors": {"A": [[0, 2]], "B": []}},
        {"start": ["abc."], "goal": [".b.a"], "groups": ["ab"], "locks": {"b": "vertical"}},
        {"start": [["one", "two", 0]], "goal": [[0, 0, "two"]]},
    ],
)
def test_what_the_editor_draws_is_written_as_the_same_puzzle(document):
    puzzle = slide.parse(json.dumps(document))
    drawn = wire.from_page(json.loads(json.dumps(wire.to_page(puzzle))))
    written = layouts.read(layouts.written(drawn))
    assert (written.start, written.goals) == (puzzle.start, puzzle.goals)


def test_files_are_decoded_as_the_command_would(site):
    assert site.ask("decode", files=encoded(CLASSIC.encode("utf-16")))["text"] == CLASSIC
    chinese = CLASSIC.replace("A", "曹").replace("E", "关")
    assert "曹曹" in site.ask("decode", files=encoded(chinese.encode("gb2312")))["text"]
    pair = b"1 3\n0 0 1 1\n", b"1 3\n0 2 1 1\n"
    assert slide.parse(site.ask("decode", files=encoded(*pair))["text"]) == slide.parse(*pair)


def test_a_busy_port_is_passed_over_unless_it_was_asked_for(run, monkeypatch):
    with server.listen(0) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr(server, "USUAL_PORTS", [port])
        with server.listen(None) as other:
            assert other.getsockname()[0] == "127.0.0.1"
            assert other.getsockname()[1] != port
        status, _, error = run(f"play --no-browser --port {port}")
    assert status == 2
    assert f"port {port} cannot be used" in error


def test_a_bad_puzzle_is_refused_before_serving(run):
    status, out, error = run("play no-such-puzzle --no-browser --port 0")
    assert (status, out) == (2, "")
    assert "no such file" in error


@pytest.mark.skipif(sys.platform == "win32", reason="sends Ctrl-C as a signal")
def test_the_command_serves_its_puzzle_until_interrupted_even_in_a_search(site, tmp_path):
    file = tmp_path / "fifteen.json"
    file.write_text(ENDLESS)
    command = [sys.executable, "-m", "slide", "play", file, "--port", "0", "--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background jobs inherit an order to ignore it.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            port = re.search(r"http://127\.0\.0\.1:(\d+)/", process.stdout.readline())[1]
            with closing(HTTPConnection("127.0.0.1", int(port), timeout=30)) as client:
                headers = {"Content-Type": "application/json"}
                client.request("POST", "/api/setup", "{}", headers)
                opening = json.load(client.getresponse())["opening"]
                client.request("POST", "/api/solve", json.dumps(site.question(ENDLESS)), headers)
                assert b"progress" in client.getresponse().readline()
                process.send_signal(signal.SIGINT)
                _, error = process.communicate(timeout=10)
        finally:
            process.kill()
    assert slide.parse(opening["text"]) == slide.parse(ENDLESS)
    assert opening["title"] == "fifteen.json"
    assert (process.returncode, error) == (0, "Press Ctrl-C to stop.\n")
