"""Executables that stand in for the clients' command lines."""

import json
import os
import sys

import pytest

needs_shebangs = pytest.mark.skipif(os.name == "nt", reason="The stand-in executables are scripts with a #! line")

_PROGRAM = """
import json, os, pathlib, signal, sys

here = pathlib.Path(__file__).parent
steps = json.loads((here / "steps.json").read_text())
step = steps.pop(0) if steps else {}
(here / "steps.json").write_text(json.dumps(steps))
run = {"words": sys.argv[1:], "stdin": sys.stdin.read(), "env": dict(os.environ), "pid": os.getpid()}
with (here / "runs.jsonl").open("a") as runs:
    print(json.dumps(run), file=runs)
if step.get("hang"):
    signal.pause()
if "answer" in step:
    pathlib.Path(sys.argv[sys.argv.index("--output-last-message") + 1]).write_text(json.dumps(step["answer"]))
sys.exit(step.get("complaint"))
"""


class StandIn:
    """Each run takes one step: `answer` (its last message), `complaint` (it fails) or `hang`."""

    def __init__(self, folder, name, *steps):
        self.folder = folder / "stand in"
        self.folder.mkdir()
        (self.folder / "steps.json").write_text(json.dumps(steps))
        (self.folder / "runs.jsonl").touch()
        (self.folder / name).write_text(f"#!{os.path.realpath(sys.executable)} -S\n{_PROGRAM}")
        (self.folder / name).chmod(0o700)

    @property
    def runs(self):
        return [json.loads(line) for line in (self.folder / "runs.jsonl").read_text().split("\n")[:-1]]
