"""The page as one file. Its modules go in as they are, as the data URLs of an import map."""

import base64
import hashlib
import html
import json
import posixpath
import re

from slide.web import assets

_ENTRY = "js/export/main.js"
_STALLED = (
    "If no board appears, open this file in a current web browser, with JavaScript on. "
    "If that does not help, the file is incomplete."
)
_SERVED = re.compile(r"^ *<!-- served\b.*?<!-- /served -->\n", re.DOTALL | re.MULTILINE)
_STYLESHEET = re.compile(r' *<link rel="stylesheet" href="(.*?)">\n')
_SCRIPT = re.compile(r' *<script type="module" src=".*?"></script>\n')
_IMPORT = re.compile(r'(?<=from ")\.\.?/.*?(?=";)')


def around_the_data(title: str) -> tuple[str, str]:
    """The file's text before the base64 of the game's data, and after it."""
    files = assets.files()
    page = _SERVED.sub("", files["index.html"])
    style = "".join(files[name] for name in _STYLESHEET.findall(page))
    imports = json.dumps({"imports": _modules(files)}, indent=0)
    entry = f'import "{_ENTRY}";'
    policy = (
        f"default-src 'none'; script-src data: {_allowed(imports)} {_allowed(entry)}; "
        f"style-src {_allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'"
    )

    page = _SCRIPT.sub("", _STYLESHEET.sub("", page))
    page = page.replace('"icon.svg"', f'"{_data_url(".svg", files["icon.svg"])}"')
    # The icons get a prefix, since buttons have the same ids.
    page = page.replace('"icons.svg#', '"#icon-')
    icons = files["icons.svg"].replace(' id="', ' id="icon-')
    head, _, body = page.partition("<title>Slide</title>")
    body = body.replace("</head>", f"<style>{style}</style>\n</head>")
    body = body.replace("</header>", f'</header>\n  <p id="stalled">{_STALLED}</p>')
    body, end, rest = body.partition("</body>")
    # Half of a surrogate pair has no UTF-8.
    name = html.escape(title.encode(errors="replace").decode())
    return (
        f'{head}<meta http-equiv="Content-Security-Policy" content="{policy}">\n'
        f"  <title>{name}</title>{body}<div hidden>{icons}</div>\n"
        '<script id="game" type="application/octet-stream">',
        f'</script>\n<script type="importmap">{imports}</script>\n'
        f'<script type="module">{entry}</script>\n{end}{rest}',
    )


def _modules(files: dict[str, str]) -> dict[str, str]:
    """Those that the entry needs. Nothing is relative to a data URL, so imports get whole paths."""
    urls: dict[str, str] = {}
    waiting = [_ENTRY]

    def whole(relative: re.Match[str]) -> str:
        waiting.append(posixpath.normpath(posixpath.join(posixpath.dirname(name), relative[0])))
        return waiting[-1]

    while waiting:
        if (name := waiting.pop()) not in urls:
            # The last line names the module in a browser's errors, in place of its whole URL.
            source = f"{_IMPORT.sub(whole, files[name])}//# sourceURL={name}\n"
            urls[name] = _data_url(".js", source)
    return dict(sorted(urls.items()))


def _data_url(suffix: str, text: str) -> str:
    return f"data:{assets.TYPES[suffix]};base64,{base64.b64encode(text.encode()).decode()}"


def _allowed(inline: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(inline.encode()).digest()).decode()}'"
