"""The page, used as a person would use it: by pointer and keyboard, and by reading it."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1000, "height": 760}, "reduced_motion": "reduce"}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
ANIMATED = {"reduced_motion": "no-preference"}
CLASSIC = ["BAAC", "BAAC", "DEEF", "DGHF", "I..J"]


def moves_of(solution):
    """Each move, as the places where it starts, turns and ends."""
    moves = []
    for row, col, *end in solution:
        if not moves or moves[-1][-1] != (row, col):
            moves.append([(row, col)])
        moves[-1].append(tuple(end))
    return moves


class Visitor:
    def __init__(self, browser, device):
        self.faults = []
        self.page = browser.new_context(**DESKTOP | device).new_page()
        self.page.on("pageerror", lambda error: self.faults.append(error.stack))
        self.page.on("console", self._hear)
        self._session = self.page.context.new_cdp_session(self.page)

    def _hear(self, message):
        # The policy forbids all that is not the server's own, and the browser reports each try.
        if "Security Policy" in message.text:
            self.faults.append(message.text)

    def open(self, site, address):
        """As on a first visit."""
        self.page.goto(f"{site}icon.svg")
        wipe = {"origin": site.rstrip("/"), "storageTypes": "indexeddb,local_storage"}
        self._session.send("Storage.clearDataForOrigin", wipe)
        self.page.goto(f"{site}#{urlencode(address)}")
        self.wait()

    def open_file(self, path, fragment=""):
        self.page.goto("about:blank")
        self.page.goto(path.as_uri() + fragment)
        self.wait()

    def wait(self):
        expect(self.page.locator("body")).not_to_have_class(re.compile("loading"))

    def refresh(self):
        self.page.reload()
        self.wait()

    @contextmanager
    def waiting_for_the_server(self):
        """Holds back every answer until the end of the block."""
        release = self.page.evaluate_handle(
            """() => {
                const [{ fetch }, { promise, resolve }] = [window, Promise.withResolvers()];
                window.fetch = (...request) => promise.then(() => fetch(...request));
                return resolve;
            }"""
        )
        yield
        release.evaluate("release => release()")

    def press(self, name, times=1):
        """Clicks a button, again and again at the same spot."""
        button = self.page.get_by_role("button", name=name, exact=True)
        button.click(click_count=times, force=True)

    def shows(self, element, text):
        expect(self.page.locator(f"#{element}")).to_contain_text(text)

    def counts(self, moves, steps):
        expect(self.page.locator(".counter b")).to_have_text([f"{moves:,}", f"{steps:,}"])

    def reload(self, text):
        self.page.fill("#text", text)
        self.press("Reload")

    def solve(self, metric=None):
        if metric:
            self.page.select_option("#metric", metric)
        self.press("Solve")
        self.shows("status", "A solution in")

    def follow_hints(self):
        """Until the win. Gives what each hint said."""
        said = []
        while not self.page.locator("#win").is_visible():
            self.page.keyboard.press("h")
            move = self.page.get_by_text("Make this move")
            move.wait_for()
            said.append(self.page.inner_text("#status span"))
            move.dispatch_event("click")
            assert len(said) < 100, said
        return said

    def choose(self, name, data):
        """Opens a file of this name and text."""
        self.page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": data.encode()})

    def piece(self, name):
        return self.page.get_by_role("button", name=re.compile(rf"(?<!row) {re.escape(name)}, "))

    def stands(self, name, row, col):
        expect(self.piece(name)).to_have_accessible_name(re.compile(f"row {row}, column {col}$"))

    def locator(self):
        """A function from a cell of a small board to its middle on the screen."""
        # Found and measured in one call. Between two, an answer could redraw the board, and the
        # old one would measure as if it lay in the window's corner.
        x, y, side = self.page.evaluate(
            """() => {
                const { e, f, a } = document.querySelector("#stage svg").getScreenCTM();
                return [e, f, a];
            }"""
        )
        return lambda row, col: (x + (col + 0.5) * side, y + (row + 0.5) * side)

    def drag(self, first, *others, release=True, locate=None):
        locate, mouse = locate or self.locator(), self.page.mouse
        mouse.move(*locate(*first))
        mouse.down()
        for cell in others:
            mouse.move(*locate(*cell))
        if release:
            mouse.up()

    def touch(self, kind, *points):
        """Sends a touch event, with the fingers at these points of the screen."""
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self._session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})

    def holds(self, text):
        expect(self.page.locator("#text")).to_have_value(text)
