"""Names for the levels of a pack."""

from collections.abc import Iterator
from itertools import count, cycle, islice
from random import Random

from slide.generator.geometry import in_random_order
from slide.solving.presets import Preset

# Their number is a prime, so the two lists cycle through every pair before one comes again.
_FIRST_WORDS = """
    Amber Autumn Birch Bramble Bright Bronze Cedar Cherry Cinder Clover Cobalt Copper Coral
    Crimson Crooked Dawn Dusty Eastern Elm Emerald Fern Foggy Frosty Golden Granite Hazel Heron
    Hidden Indigo Iron Ivory Ivy Jade Juniper Lantern Lotus Maple Marble Midnight Misty Mossy
    Narrow Northern Old Pearl Pine Plum Quiet Rainy Saffron Scarlet Silver Slate Summer Thistle
    Twilight Velvet Willow Winter
"""
_PLACES: dict[Preset, str] = {
    "rush-hour": """
        Alley Avenue Boulevard Bridge Bypass Circle Corner Crescent Crossing Depot Drive Exit Ferry
        Flyover Garage Junction Lane Market Parade Plaza Quay Road Square Street Terrace Tunnel
    """,
    "klotski": """
        Bastion Canyon Causeway Citadel Cliff Courtyard Ford Fort Gate Gorge Hall Keep Marsh Moat
        Outpost Pagoda Pass Pavilion Rampart Ravine Ridge Stair Temple Tower Trail Wall
    """,
    "fifteen": """
        Almanac Archive Braid Cabinet Calendar Cipher Clock Dial Drawer Garden Knot Lattice Ledger
        Loom Mosaic Orchard Patchwork Quilt Riddle Shelf Shuffle Spiral Tangle Tapestry Weave Window
    """,
}


def level_names(preset: Preset, random: Random) -> Iterator[str]:
    """No two are alike. Once the pairs of words run out, they come again with a number."""
    firsts, places = (
        list(in_random_order(words.split(), random)) for words in (_FIRST_WORDS, _PLACES[preset])
    )
    for lap in count(1):
        pairs = islice(zip(cycle(firsts), cycle(places)), len(firsts) * len(places))
        yield from (f"{first} {place}" + f" {lap}" * (lap > 1) for first, place in pairs)
