"""The four directions, as words, letters and arrows."""

from slide.model.pieces import Cell

STEPS: dict[str, Cell] = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_ARROWS = {"up": "↑⬆⇧^", "down": "↓⬇⇩vV", "left": "←⬅⇦<", "right": "→➡⇨⮕>"}
# By its first character, which is the only one of a letter or an arrow.
WAY_OF = {char: way for way in STEPS for char in (way[0], way[0].upper(), *_ARROWS[way])}
WAY_OF["-"] = "right"

WORD = r"(?i:(?:up|down|left|right)(?:wards?)?)"
LETTER = "[udlrUDLR]"
ARROW = "[" + "".join(_ARROWS.values()) + "]"
# Letters may run on, but not into a word.
_APART = r"(?=[udlrvUDLRV]{0,64}(?![^\W\d_]))"
WAY = rf"{WORD}(?:(?![a-z])|(?={WORD}))|<-|->|(?:{LETTER}|[vV]){_APART}|(?![vV]){ARROW}\ufe0f?"
CELLS = r"(?i: (?:cells?|steps?|spaces?|squares?|units?|places?|times?)\b)"
# What may stand before a piece's name.
VERB = r"(?i:(?:(?:move|slide|push|shift) +)?(?:the +)?(?:(?:piece|block|tile|car|truck) +)?)"
