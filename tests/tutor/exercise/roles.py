"""Small exercises that real runners run. In each, two TODOs share a source file and a test file."""

import json
import shlex
import shutil
import sys
from dataclasses import dataclass

import pytest

from tests.tutor.exercise.shop import write

PYTHON = shlex.quote(sys.executable)
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


@dataclass(frozen=True)
class Role:
    source: str
    skeleton: str
    half_done: str
    """It passes the visible tests of `slug`, but not the hidden one."""
    done: str
    test_file: str
    files: dict
    hidden: dict
    command: str

    def build(self, folder, exo="text", files=None, *, with_hidden=True, **changes):
        todos = [
            {
                "id": name,
                "title": name,
                "files": [self.source],
                "test_files": [self.test_file],
                "hints": {level: f"hush, hint {level} for {name}" for level in "123"},
            }
            for name in ("slug", "initials")
        ]
        sandbox = {"allowed_paths": ["src", "tests", "README.md"]}
        config = {"exo": exo, "test_command": self.command, "todos": todos, "sandbox": sandbox, **changes}
        own = {".tutor/config.json": json.dumps(config), "README.md": f"# {exo}", self.source: self.skeleton}
        hidden = {f".tutor/hidden/{path}": text for path, text in self.hidden.items() if with_hidden}
        write(folder, own | self.files | hidden | (files or {}))
        return folder.resolve()


JS_SLUG = "export function slug(text) {\n  %s\n}\n"
JS_INITIALS = "\nexport function initials(name) {\n  %s\n}\n"
JS_TODO = "throw new Error('TODO');"
JS_HEAD = """\
import { describe, test } from 'node:test';
import assert from 'node:assert';
import { slug, initials } from '../src/text.mjs';
"""
NODE = Role(
    source="src/text.mjs",
    skeleton=JS_SLUG % JS_TODO + JS_INITIALS % JS_TODO,
    half_done=JS_SLUG % "return text.replaceAll(' ', '-');" + JS_INITIALS % JS_TODO,
    done=JS_SLUG % "return text.toLowerCase().replaceAll(' ', '-');"
    + JS_INITIALS % "return name.split(' ').map((word) => word[0] ?? '').join('');",
    test_file="tests/text.test.mjs",
    files={
        "tests/text.test.mjs": JS_HEAD
        + """\
describe('slug', () => {
  test('joins words (a # b)', () => assert.equal(slug('a b'), 'a-b'));
  test('takes nothing', () => assert.equal(slug(''), ''));
  test.skip('one day', () => {});
});
describe('initials', () => {
  test('takes nothing', () => assert.equal(initials(''), ''));
});
test('two names give two letters', () => assert.equal(initials('Ana Lima'), 'AL'));
""",
        "tests/other.test.mjs": JS_HEAD + "test('arithmetic works', () => assert.equal(1 + 1, 2));\n",
        "package.json": json.dumps({"scripts": {"test": "node --test tests/*.test.mjs"}}),
    },
    hidden={"tests/more.test.mjs": JS_HEAD + "test('slug lowers hush', () => assert.equal(slug('A'), 'a'));\n"},
    command="node --test",
)

PY_SLUG = "def slug(text):\n    %s\n"
PY_INITIALS = "\n\ndef initials(name):\n    %s\n"
PY_TODO = "raise NotImplementedError('TODO')"
PY_HEAD = "import unittest\nfrom src.text import initials, slug\n"
PYTEST = Role(
    source="src/text.py",
    skeleton=PY_SLUG % PY_TODO + PY_INITIALS % PY_TODO,
    half_done=PY_SLUG % "return text.replace(' ', '-')" + PY_INITIALS % PY_TODO,
    done=PY_SLUG % "return text.lower().replace(' ', '-')"
    + PY_INITIALS % "return ''.join(word[0] for word in name.split())",
    test_file="tests/test_text.py",
    files={
        "tests/__init__.py": "",
        "tests/test_text.py": PY_HEAD
        + """\
class TestSlug(unittest.TestCase):
    def test_joins_words(self): assert slug('a b') == 'a-b'
    def test_takes_nothing(self): assert slug('') == ''
    @unittest.skip('one day')
    def test_one_day(self): ...
class TestInitials(unittest.TestCase):
    def test_takes_nothing(self): assert initials('') == ''
class TestNames(unittest.TestCase):
    def test_two_give_two_letters(self): assert initials('Ana Lima') == 'AL'
""",
        "tests/test_other.py": "import unittest\nclass TestOther(unittest.TestCase):\n    def test_sum(self): ...\n",
    },
    hidden={
        "tests/test_more.py": PY_HEAD
        + "class TestMore(unittest.TestCase):\n    def test_lowers_hush(self): assert slug('A') == 'a'\n"
    },
    command=f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {PYTHON} -m pytest -p no:cacheprovider",
)

NODE_JUNIT = "node --test --test-reporter=junit --test-reporter-destination=report.xml"
every_runner = pytest.mark.parametrize(
    ("role", "config"),
    [
        pytest.param(NODE, {}, id="node tap", marks=needs_node),
        pytest.param(
            NODE, {"test_command": "node --test --test-reporter spec tests"}, id="node spec", marks=needs_node
        ),
        pytest.param(
            NODE, {"test_command": NODE_JUNIT, "test_report": "report.xml"}, id="node junit", marks=needs_node
        ),
        pytest.param(NODE, {"test_command": "npm test"}, id="npm script", marks=needs_node),
        pytest.param(NODE, {"test_command": "true && node --test tests"}, id="node in a shell", marks=needs_node),
        pytest.param(PYTEST, {}, id="pytest"),
        pytest.param(
            PYTEST, {"test_command": f"{PYTEST.command} --junitxml=out/r.xml", "test_report": "out/*.xml"}, id="junit"
        ),
        pytest.param(PYTEST, {"test_command": f"{PYTHON} -m unittest"}, id="unittest"),
    ],
)
