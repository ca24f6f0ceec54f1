"""Child interpreters that take requests on standard input, and reply on standard output."""

import subprocess
import sys
from typing import IO, Any, cast


def start_python(program: str, **options: Any) -> subprocess.Popen[bytes]:
    """The program gets this process's `sys.path` as its arguments. `options` are `Popen`'s."""
    return subprocess.Popen(
        [sys.executable, "-c", program, *map(str, sys.path)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        **options,
    )


def gets_ready(child: subprocess.Popen[bytes]) -> bool:
    """Waits for its line "ready". Whatever the interpreter prints as it starts comes before."""
    return any(line.endswith(b"ready\n") for line in cast(IO[bytes], child.stdout))
