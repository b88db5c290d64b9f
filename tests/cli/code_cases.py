"""Makes diffs from the model-labelled cases in the folder code_cases.

Each file there begins with a small project, in sections headed `=== file PATH`. A section headed
`=== LABEL NAME` is a case: a change to that project. Its label is the number of a rule that must
object, or `pass` if none may. A line `@ PATH` starts an edit, whose lines are marked as in a diff;
one with no old lines appends. `@ OLD -> NEW` renames a file, and `@ OLD ->` deletes it.
"""

import re
import subprocess
from pathlib import Path

# `<>` parts a credential, so that no scanner takes the cases for a leak.
STAND_INS = {"<>": "", "<NUL>": "\0", "<CR>": "\r", "<RLO>": "\u202e"}


def edited(project, script):
    files = dict(project)
    for head, body in re.findall(r"^@ (.*)\n((?:[-+ ].*\n)*)", script, re.MULTILINE):
        path, arrow, new_path = (part.strip() for part in head.partition("->"))
        lines = body.split("\n")[:-1]
        old, new = ("".join(f"{x[1:]}\n" for x in lines if x[0] != other) for other in "+-")
        if arrow:
            text = files.pop(path)
            files |= {new_path: text} if new_path else {}
        elif old:
            assert f"\n{files[path]}".count(f"\n{old}") == 1, (path, old)
            files[path] = f"\n{files[path]}".replace(f"\n{old}", f"\n{new}")[1:]
        else:
            files[path] = files.get(path, "") + new
    return files


def cases_in(path):
    """Gives the label and name of each case, with the files before and after it."""
    text = path.read_text()
    for stand_in, meant in STAND_INS.items():
        text = text.replace(stand_in, meant)
    project = {}
    for section in re.split(r"^=== ", text, flags=re.MULTILINE)[1:]:
        head, _, body = section.partition("\n")
        label, _, name = head.partition(" ")
        if label == "file":
            project[name] = body
        else:
            yield label, f"{path.stem}: {name}", project, edited(project, body)


def diffs_of(changes):
    """Has git write the diff of each pair of projects, in a new repository in this folder."""
    stream = bytearray()
    for files in (side for change in changes for side in change):
        stream += b"commit refs/heads/cases\ncommitter a <a@b> 0 +0000\ndata 0\ndeleteall\n"
        for path, text in files.items():
            stream += f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n".encode()
    subprocess.run(["git", "init", "-q", "--bare", "cases.git"], check=True)
    git = ["git", "--git-dir", "cases.git"]
    subprocess.run([*git, "fast-import", "--quiet"], input=stream, check=True)
    afters = subprocess.check_output([*git, "rev-list", "--reverse", "cases"]).split()[1::2]
    command = [*git, "diff-tree", "--stdin", "-p", "-M"]
    output = subprocess.check_output(command, input=b"\n".join([*afters, b""]))
    return re.split(rb"(?m)^[0-9a-f]{40,}\n", output)[1:]


CASES = [
    case for path in sorted(Path(__file__).with_suffix("").glob("*.txt")) for case in cases_in(path)
]
