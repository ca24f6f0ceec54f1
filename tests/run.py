"""Build the wheel, install it into .venv, then run the Rust tests and test the installed package.

Arguments are passed on to pytest. `--set-up` alone stops before the tests, and `--no-set-up`, as
the first argument, runs them on what it left.
"""

import os
import shutil
import subprocess
import sys
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / "python"
WHEELS = ROOT / "target" / "tested-wheel"
# Every Rust test is a unit test of the core. Asking for more would compile it twice.
CARGO_TEST = ("cargo", "test", "--locked", "--package", "slide-core", "--lib")


def run(*command):
    print("+", *command, flush=True)
    path = os.pathsep.join([str(SCRIPTS), os.environ.get("PATH", "")])
    # Without cached bytecode, each process that a test starts would compile every library again.
    environment = {**os.environ, "PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    status = subprocess.run(command, cwd=ROOT, env=environment).returncode
    if status:
        sys.exit(status)


def install(*arguments):
    run(PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments)


def install_slide():
    if not shutil.which("pip", path=SCRIPTS):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install("--no-compile", "--require-hashes", "--requirement", "requirements.lock")
    shutil.rmtree(WHEELS, ignore_errors=True)
    run(PYTHON, "-m", "maturin", "build", "--quiet", "--release", "--out", WHEELS)
    [wheel] = WHEELS.glob("*.whl")
    install("--force-reinstall", "--no-deps", wheel)
    # Without an index, this fails if the lock has fallen behind pyproject.toml.
    install("--no-index", f"{wheel}[test,lint]")


def main(arguments):
    if not shutil.which("cargo"):
        sys.exit("Building Slide needs Rust 1.89 or later. Get it from https://rustup.rs.")
    if arguments[:1] == ["--no-set-up"]:
        arguments = arguments[1:]
    else:
        with ThreadPoolExecutor() as pool:
            compiling = pool.submit(run, *CARGO_TEST, "--quiet", "--no-run")
            install_slide()
            compiling.result()
    if arguments != ["--set-up"]:
        run(*CARGO_TEST)
        run(PYTHON, "-m", "pytest", "-n", "logical", "--dist=loadfile", *arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
