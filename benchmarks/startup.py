"""How much longer than `python -c pass` a whole process takes. Compiled bytecode is assumed."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from table import duration, markdown

MOST_SECONDS = 0.25
# What the installed `slide` script does.
SOLVE = ("-c", "from slide.cli import main; main()", "solve")
KLOTSKI = "BAAC\nBAAC\nDEEF\nDGHF\nI..J\n\n....\n....\n....\n.AA.\n.AA.\n"
# A file that is not UTF-8 costs more, since its encoding has to be detected.
FILES = {
    "utf-8.txt": KLOTSKI.encode(),
    "cp1252.txt": KLOTSKI.replace(".", "\N{MIDDLE DOT}").encode("cp1252"),
}
BASELINE = "python -c pass"
COMMANDS = {
    BASELINE: ("-c", "pass"),
    "import slide": ("-c", "import slide"),
    **{f"slide solve {name}": (*SOLVE, name) for name in ("klotski", *FILES)},
}


def seconds_of(arguments: tuple[str, ...], folder: str) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, check=True)
    return time.perf_counter() - began


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=30)
    rounds = max(1, parser.parse_args().rounds)

    with tempfile.TemporaryDirectory() as folder:
        for name, content in FILES.items():
            Path(folder, name).write_bytes(content)
        # The commands take turns, so that a busy moment slows them all alike.
        timings = [[seconds_of(it, folder) for it in COMMANDS.values()] for _ in range(rounds)]
    medians = dict(zip(COMMANDS, map(statistics.median, zip(*timings, strict=True)), strict=True))
    extra = {name: seconds - medians[BASELINE] for name, seconds in medians.items()}
    rows = [[f"`{name}`", duration(medians[name]), duration(extra[name])] for name in COMMANDS]
    print(markdown(["process", "median", "beyond the interpreter"], rows))
    return int(max(extra.values()) > MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
