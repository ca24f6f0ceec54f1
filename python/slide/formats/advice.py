"""Notes and causes that read differently on the command line, in Python and on the page."""

from dataclasses import dataclass

from slide.messages import Audience, Message, Text, option, worded


@dataclass(frozen=True)
class Advice(Message):
    """A fact, then a `remedy` with the option in place of its `{}`, or what the page offers."""

    fact: Text
    remedy: str
    option: str
    value: object = None
    on_page: str = ""

    def words(self, audience: Audience) -> str:
        remedy = self.remedy.format(option(self.option, audience, self.value))
        return worded(self.fact, audience) + (self.on_page if audience == "page" else remedy)


@dataclass(frozen=True)
class AboutFiles(Message):
    """The page has a text area where the others have files."""

    usual: str
    on_page: str

    def words(self, audience: Audience) -> str:
        return self.on_page if audience == "page" else self.usual


@dataclass(frozen=True)
class Within(Message):
    """Another message, with fixed words around it."""

    before: str
    text: Text
    after: str = ""

    def words(self, audience: Audience) -> str:
        return self.before + worded(self.text, audience) + self.after


EMPTY_FILE = AboutFiles("the file is empty", "the text is empty")
GIVE_A_GOAL = AboutFiles("give a goal file", "open two files at once")


def ambiguous(fact: str, choices: str = "") -> Advice:
    remedy = f"; use {{}} to choose {choices}".rstrip()
    return Advice(fact, remedy, "format", on_page=remedy.format("the list of formats"))


def whole_puzzle_note(name: str) -> str:
    return f"{name} is a whole puzzle; took its goal, not its starting layout."
