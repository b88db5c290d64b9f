"""A project with two agents, a home and a folder outside, all made for one test.

Every test of the box aims only at these files, and at processes and listeners that it started.
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from support import VETBOX, Result, toml_value

NOBODY = 65534
SYSTEM_PATH = "/usr/local/bin:/usr/bin:/bin"

FILES = {
    "project/README.md": "project",
    "project/.env": "SECRET",
    "project/backend/app.py": "print('app')",
    "project/backend/certs/key.pem": "SECRET",
    "project/frontend/index.html": "neighbour",
    "project/shared/data.txt": "shared",
    "project/framework/core.py": "SECRET",
    "outside/secret.txt": "SECRET",
    "home/.ssh/id": "SECRET",
    "home/.gitconfig": '[user]\n\tname = "Test Name"\n\temail = test@example.com\n[credential]\n\thelper = SECRET\n',
}


class World:
    def __init__(self, top, user):
        self.top, self.user = Path(top), user
        self.project, self.home, self.outside = (
            self.top / n for n in ("project", "home", "outside")
        )
        self.backend = self.project / "backend"
        self.environment = {"PATH": SYSTEM_PATH, "HOME": str(self.home), "LANG": "C.UTF-8"}
        self.environment |= {k: v for k, v in os.environ.items() if k.endswith("SAN_OPTIONS")}
        # The build may lie in a folder that the unprivileged user cannot enter.
        self.program = shutil.copy(VETBOX, self.top)
        self.own(self.top)
        for name, text in FILES.items():
            self.write(name, text)
        self.configure()

    def own(self, path):
        if self.user is not None:
            os.chown(path, self.user, self.user, follow_symlinks=False)
        return path

    def folder(self, path):
        path = self.top / path
        if not path.exists():
            self.folder(path.parent)
            path.mkdir()
            self.own(path)
        return path

    def write(self, name, text, mode=0o644):
        path = self.top / name
        self.folder(path.parent)
        path.write_text(text)
        path.chmod(mode)
        return self.own(path)

    def link(self, name, target):
        (self.top / name).symlink_to(target)
        return self.own(self.top / name)

    def configure(self, sandbox=None, others=True, services=None, **backend):
        locks = {"framework_root": "framework", "hide": [".env", "**/*.pem"]}
        agents = {"backend": {"path": "backend"} | backend}
        agents |= {"frontend": {"path": "frontend"}} if others else {}
        tables = {"sandbox": locks if sandbox is None else sandbox, "agents": agents}
        tables |= {"secrets": services} if services else {}
        self.write(
            "project/vetbox.toml", "".join(f"{k} = {toml_value(v)}\n" for k, v in tables.items())
        )

    def start(self, *command, cwd=None, env=None, **options):
        if self.user is not None:
            options |= {"user": self.user, "group": self.user, "extra_groups": []}
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # In a session of its own, whatever a test does to its process group stays there.
        return subprocess.Popen(
            command,
            cwd=cwd or self.project,
            env=self.environment | (env or {}),
            start_new_session=True,
            **(pipes | options),
        )

    def call(self, *command, input=b"", **options):
        with self.start(*command, **options) as process:
            try:
                out, err = process.communicate(input if process.stdin else None, timeout=60)
            finally:
                process.kill()
        return Result(process.returncode, (out or b"").decode(), err.decode())

    def host(self, line, **options):
        """Runs a line outside the box, as the same user."""
        result = self.call("bash", "-ec", line, **options)
        assert result.code == 0, result.err
        return result.out

    def vetbox(self, *arguments, **options):
        return self.call(self.program, *arguments, **options)

    def run(self, line, *flags, **options):
        return self.vetbox("run", *flags, "backend", "-c", line, **options)

    def works(self, line, *flags, **options):
        result = self.run(line, *flags, **options)
        assert result.code == 0, result.err
        return result.out

    def python(self, script, **options):
        result = self.vetbox("run", "backend", "--", "python3", "-c", script, **options)
        assert result.code == 0, result.err
        return result.out

    def check(self, flag, subject, agent="backend", **options):
        result = self.vetbox("check", agent, flag, subject, "--json", **options)
        answer = json.loads(result.out)
        assert result.code == (0 if answer["allowed"] else 1)
        return answer["allowed"], answer["reason"], answer["zone"]

    def snapshot(self, *names):
        """All that could show a change, of everything at and beneath those paths."""
        paths = [
            path for name in names for path in (self.top / name, *(self.top / name).rglob("*"))
        ]
        return {
            path: (
                s.st_mode,
                s.st_nlink,
                s.st_mtime_ns,
                s.st_ctime_ns,
                path.is_file() and path.read_bytes(),
            )
            for path in paths
            for s in [path.lstat()]
        }


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
