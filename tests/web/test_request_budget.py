"""All the work for a request keeps its limits, and ends when the page or the server goes."""

import base64
import json
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import closing
from http.client import HTTPConnection
from itertools import count

import pytest
from serving import eventually

import slide
from slide.generator import boards
from slide.support.budget import Budget, LimitReached
from slide.utility import BoardComboGenerator
from slide.web import answers, encoding

BOARD = {"height": 8, "width": 8, "spaces": 20, "mix": "tiles", "seed": 1}


@pytest.fixture
def endless_walk(monkeypatch):
    """Makes the generator's walk endless. Gives events for its start and its end."""
    began, ended, walked = threading.Event(), threading.Event(), boards.Boards.walked

    def watched(*arguments):
        began.set()
        try:
            return walked(*arguments)
        finally:
            ended.set()

    monkeypatch.setattr(boards.Boards, "walked", watched)
    monkeypatch.setattr(boards, "_MAX_ATTEMPTS", 2**60)
    monkeypatch.setattr(boards, "_ATTEMPTS_PER_CELL_AND_SIDE", 2**60)
    return began, ended


def test_a_connection_does_not_hold_back_small_packets(site):
    with closing(site.send("POST", "/api/setup", "{}")) as client:
        client.getresponse().read()
        sockets = [
            it.transport.get_extra_info("socket") for it in site.server.server_state.connections
        ]
        assert {bool(it.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)) for it in sockets} == {
            True
        }


def test_generating_ends_when_the_page_goes_away(site, endless_walk):
    began, ended = endless_walk
    with closing(site.send("POST", "/api/generate", json.dumps(BOARD))):
        eventually(began.is_set)
    eventually(ended.is_set)


@pytest.mark.usefixtures("endless_walk")
def test_generating_keeps_the_time_limit(site_with):
    status, answer = site_with(time_limit=0.05).post("generate", **BOARD)
    assert (status, answer) == (503, {"error": "Stopped: the time limit of 0.05 s ran out."})


@pytest.mark.parametrize("solvable", [False, True])
@pytest.mark.parametrize("looks", [0, 30, 300])
def test_the_generator_can_be_cancelled_at_any_point(solvable, looks):
    class Later:
        turns = count()

        def is_set(self):
            return next(self.turns) >= looks

    tight = BoardComboGenerator(40, 40, 2, 5, 1, 1, "", seed=1, solvable=solvable)
    with pytest.raises(LimitReached, match="cancelled"), Budget(cancel=Later()).kept():
        tight.generate()


def test_a_long_solution_is_sent_in_small_parts(site, monkeypatch):
    slides = bytes(range(256)) * 4000
    monkeypatch.setattr(answers, "solution", lambda *_: {"slides": slides})
    question = json.dumps(site.question("A.\n\n.A"))
    with closing(site.send("POST", "/api/solve", question)) as client:
        response, chunks = client.getresponse(), []
        while size := int(response.fp.readline(), 16):
            chunks.append(response.fp.read(size + 2)[:-2])
    assert max(map(len, chunks)) < len(slides) / 3
    assert base64.b64decode(json.loads(b"".join(chunks))["answer"]["slides"]) == slides


def test_json_in_parts_is_the_same_json(monkeypatch):
    monkeypatch.setattr(encoding, "_ITEMS", 2)
    value = {"a": [[], [{"b": None}] * 5, [1]], "": {}, '"\ud800': [(1, 2), (3, 4), ()], "c": 1.5}
    parts = list(encoding.in_parts(value))
    assert "".join(parts) == json.dumps(value, separators=(",", ":"))
    assert max(part.count("null") for part in parts) == 2


# Its parser never ends, and looks at no budget.
STUCK = """
import signal, slide.cli, slide.web.layouts
def parse(*_, **__):
    print("parsing", flush=True)
    while True: pass
signal.signal(signal.SIGHUP, signal.SIG_DFL)
slide.web.layouts.opening, slide.web.layouts.parse = lambda _: {}, parse
slide.cli.main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_ends_the_command_without_waiting_for_a_request(name):
    number = getattr(signal, name)
    command = [sys.executable, "-c", STUCK, "play", "--port", "0", "--no-browser"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            port = re.search(r":(\d+)/", process.stdout.readline())[1]
            with closing(HTTPConnection("127.0.0.1", int(port), timeout=30)) as client:
                body = json.dumps({"text": slide.to_text(slide.load("klotski"), "json")})
                client.request("POST", "/api/read", body, {"Content-Type": "application/json"})
                assert process.stdout.readline() == "parsing\n"
                process.send_signal(number)
                _, error = process.communicate(timeout=20)
        finally:
            process.kill()
    ending = (0, []) if name == "SIGINT" else (-number, ["Interrupted."])
    assert (process.returncode, error.splitlines()[1:]) == ending
