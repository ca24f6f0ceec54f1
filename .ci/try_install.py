"""Install Slide into a new environment of this Python, outside the checkout, and use it there.

Usage: try_install.py SOURCE, which is the absolute path of a wheel or an sdist, or a git URL.
"""

import os
import re
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def install_and_use(source, folder):
    scripts = folder / "environment" / "bin"
    venv.create(scripts.parent, symlinks=True)
    # The lock's versions without its hashes, which pip cannot check for a git URL.
    pins = re.findall(r"^\w[^\\\n]*", (ROOT / "requirements.lock").read_text(), re.MULTILINE)
    (folder / "pins").write_text("\n".join(pins))
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python", "install", "--quiet"]
    pip += ["--disable-pip-version-check", "--no-compile", "--constraint", "pins", source]
    # A wheel must install without Rust, and Slide must run without any other program.
    bare = {**os.environ, "PATH": str(scripts), "PYTHONPATH": "", "PYTHONDONTWRITEBYTECODE": ""}
    building = {**bare, "PATH": os.environ["PATH"]}
    subprocess.run(pip, check=True, cwd=folder, env=bare if source.endswith(".whl") else building)
    use = [scripts / "python", ROOT / ".ci" / "use_installed.py"]
    subprocess.run(use, check=True, cwd=folder, env=bare)


if __name__ == "__main__":
    [source] = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        install_and_use(source, Path(folder))
