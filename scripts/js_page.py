"""js_page.py PAGE

Builds js/page into one HTML file. It needs the package that js_package.py has built.
"""

import base64
import hashlib
import html
import json
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "js"
SOURCE = PACKAGE / "page"
STYLES = [ROOT / "src/gate/report/html_style.css", SOURCE / "page.css"]


def bundled(entry: str) -> str:
    bundling = ["node_modules/.bin/esbuild", f"page/{entry}", "--bundle", "--target=es2022"]
    script = subprocess.check_output([*bundling, "--log-level=warning"], cwd=PACKAGE, text=True)
    if re.search(r"</script|<!--", script, re.IGNORECASE):
        sys.exit(f"error: {entry} holds text that would end its <script> element")
    return script


def security_policy(script: str) -> str:
    """Only the page's one script may run, and nothing may be fetched, sent or framed.

    The worker inherits this. Inline styles are allowed because charts are made of them.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}' 'wasm-unsafe-eval'; worker-src blob:; "
        "style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"
    )


def examples(template: str) -> str:
    """The files that the template's buttons name."""
    names = " ".join(re.findall(r'data-(?:example|baseline)="([^"]*)"', template)).split()
    files = {name: (ROOT / "examples" / name).read_bytes() for name in names}
    return json.dumps({name: base64.b64encode(each).decode() for name, each in files.items()})


def page() -> str:
    template = (SOURCE / "index.html").read_text()
    script = bundled("main.ts")
    parts = {
        "policy": security_policy(script),
        "style": "<style>\n" + "".join(each.read_text() for each in STYLES) + "</style>",
        "version": json.loads((PACKAGE / "package.json").read_text())["version"],
        "licences": html.escape((PACKAGE / "dist/LICENCES.txt").read_text()),
        "scripts": (
            f'<script id="app-examples" type="application/json">{examples(template)}</script>\n'
            f'<script id="app-worker" type="text/plain">{bundled("worker/main.ts")}</script>\n'
            f"<script>{script}</script>"
        ),
    }
    return re.sub(r"\{\{(\w+)\}\}", lambda mark: parts[mark[1]], template)


if __name__ == "__main__":
    subprocess.run(["node_modules/.bin/tsc", "--project", "page"], cwd=PACKAGE, check=True)
    Path(sys.argv[1]).write_text(page())
    print(sys.argv[1])
