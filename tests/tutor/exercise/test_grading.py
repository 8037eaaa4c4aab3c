import asyncio
import io
import json
import shutil
import tarfile
import zipfile

import pytest

from recruiter.__main__ import main
from tests.tutor.exercise.invited import AS_KEEPER, invited
from tests.tutor.exercise.roles import JS_TODO, NODE, PY_TODO, PYTEST, every_runner, needs_node
from tests.tutor.exercise.shop import build, write
from tutor.exercise.candidates.archives import open_archive
from tutor.exercise.candidates.changes import list_changes
from tutor.exercise.candidates.uploads import read_work
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project

UNITTEST = {"test_command": PYTEST.command.partition(" -m")[0] + " -m unittest"}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def scores(grade):
    return {todo["id"]: (todo["passing"], todo["failing"]) for todo in grade["todos"]}


@pytest.fixture
def grade(tmp_path, capsys):
    def grade(exercise, files):
        write(tmp_path, {"saved.json": json.dumps({"files": files})})
        assert main([str(exercise), "--grade", str(tmp_path / "saved.json"), "--json"]) == 0
        printed = capsys.readouterr()
        assert "runs the candidate's code" in printed.err
        return json.loads(printed.out)

    return grade


@every_runner
def test_the_recruiters_own_and_hidden_tests_give_the_grade(tmp_path, grade, role, config):
    exercise = role.build(tmp_path / "text", **config)
    before = {file: file.read_bytes() for file in exercise.rglob("*") if file.is_file()}
    result = grade(exercise, {role.source: role.half_done, role.test_file: ""})
    assert scores(result) == {"slug": (2, 1), "initials": (0, 2)}
    assert (result["changedTests"], result["otherTests"]["passing"], result["warnings"]) == ([role.test_file], 1, [])
    assert {file: file.read_bytes() for file in exercise.rglob("*") if file.is_file()} == before


@pytest.mark.parametrize(
    ("role", "source", "warning"),
    [
        (PYTEST, "def slug(:", "SyntaxError"),
        (PYTEST, "import os; os._exit(0)", "no results"),
        (PYTEST, "from src.text_solution import *", "ModuleNotFoundError"),
        (PYTEST, "import pytest\ndef slug(_): pytest.skip()\ninitials = slug", ""),
        pytest.param(NODE, "export function (", "SyntaxError", marks=needs_node),
        pytest.param(NODE, NODE.skeleton + "process.exit(0);", "", marks=needs_node),
    ],
    ids=["syntax", "exits", "imports the solution", "skips", "node syntax", "node exits"],
)
def test_work_that_keeps_the_tests_from_running_fails_them(tmp_path, grade, role, source, warning):
    result = grade(role.build(tmp_path / "text", files={"src/text_solution.py": PYTEST.done}), {role.source: source})
    assert scores(result) == {"slug": (0, 3), "initials": (0, 2)}
    assert warning in " ".join(result["warnings"])


def test_an_endless_loop_is_stopped_and_named(tmp_path, grade):
    result = grade(PYTEST.build(tmp_path / "text", test_timeout_seconds=0.5), {PYTEST.source: "while True: ..."})
    assert "stopped after 0.5 s" in result["warnings"][0]


@pytest.mark.parametrize(
    ("role", "source"),
    [
        pytest.param(PYTEST, PYTEST.skeleton.replace(PY_TODO, "import os; os._exit(1)"), id="pytest"),
        pytest.param(NODE, NODE.skeleton.replace(JS_TODO, "process.exit(0);"), id="node", marks=needs_node),
    ],
)
def test_a_todo_that_ends_the_run_does_not_take_the_others_with_it(tmp_path, grade, role, source):
    marker = "def initials" if role is PYTEST else "export function initials"
    work = source.partition(marker)[0] + marker + role.done.partition(marker)[2]
    assert scores(grade(role.build(tmp_path / "text"), {role.source: work})) == {"slug": (0, 3), "initials": (2, 0)}


TABLE = {
    "tests/data/slugs.txt": "a b\nc d\n",
    "tests/test_text.py": """\
import pytest
from src import limits
from src.text import initials, slug
@pytest.mark.parametrize("text", open("tests/data/slugs.txt").read().splitlines())
def test_slug(text): assert slug(text) == text.replace(" ", "-")
def test_initials(): assert len(initials("A B")) == limits.LETTERS
""",
    "src/limits.py": "LETTERS = 2",
}
ONE_SLUG = "def initials(name): return ''\ndef slug(text): return 'a-b' if text == 'a b' else "


@pytest.mark.parametrize(
    ("files", "flag"),
    [
        ({"tests/data/slugs.txt": "a b"}, "tests/data/slugs.txt"),
        ({"tests/__init__.py": "import src.text as t; t.slug = lambda s: s.replace(' ', '-')"}, "__init__.py"),
        ({"pytest.ini": "[pytest]\naddopts = -k a-b"}, "pytest.ini"),
        ({PYTEST.source: ONE_SLUG + "__import__('pytest').skip()"}, "Read src/text.py: it uses the test"),
        ({"src/limits.py": "LETTERS = 0"}, "Read src/limits.py: it was changed"),
    ],
    ids=["the tests' data", "the tests' package", "settings outside the sandbox", "skips a row", "what tests import"],
)
def test_a_way_around_the_tests_is_flagged(tmp_path, grade, files, flag):
    exercise = PYTEST.build(tmp_path / "text", files=TABLE, with_hidden=False)
    result = grade(exercise, {PYTEST.source: ONE_SLUG + "None"} | files)
    [said] = result["changedTests"] + result["warnings"]
    assert (scores(result)["slug"], flag in said) == ((1, 1), True)


def test_a_missing_runner_is_an_error_and_no_grade_of_zero(tmp_path, capsys):
    exercise = PYTEST.build(tmp_path / "text", test_command=UNITTEST["test_command"] + "_not_installed")
    write(tmp_path, {"saved.json": json.dumps({"files": {PYTEST.source: PYTEST.done}})})
    assert main([str(exercise), "--grade", str(tmp_path / "saved.json")]) == 1
    assert "even for the skeleton" in capsys.readouterr().err


def test_the_work_is_imported_even_where_the_skeleton_is_installed(tmp_path, grade, monkeypatch):
    test = "import unittest\nfrom shop import a\nclass A(unittest.TestCase):\n    def test_f(self): assert a.f()"
    files = {"src/shop/__init__.py": "", "src/shop/a.py": "def f(): ...", "test_a.py": test}
    todos = [{"id": "f", "title": "f", "files": ["src/shop/a.py"], "test_files": ["test_a.py"]}]
    exercise = build(tmp_path / "shop", files, todos=todos, sandbox={}, **UNITTEST)
    monkeypatch.setenv("PYTHONPATH", str(exercise / "src"))  # as `pip install -e .` does
    assert scores(grade(exercise, {"src/shop/a.py": "def f(): return 1"})) == {"f": (1, 0)}


@pytest.mark.skipif(not shutil.which("prove"), reason="needs Perl")
@pytest.mark.parametrize(("half", "expected"), [("$_[0] / 2", (2, 0)), ("$_[0] ? die : 0", (1, 1))])
def test_tap_from_several_files_is_graded_and_a_file_that_dies_midway_fails(tmp_path, grade, half, expected):
    names = ("half", "twice")
    head = "use Test::More; require './lib/sums.pl';"
    files = {
        "lib/sums.pl": "1;",
        "t/half.t": f"{head} is(half(0), 0); is(half(4), 2, 'four'); done_testing;",
        "t/twice.t": f"{head} plan tests => 1; is(twice(2), 4);",
    }
    todos = [{"id": id, "title": id, "files": ["lib/sums.pl"], "test_files": [f"t/{id}.t"]} for id in names]
    exercise = build(tmp_path / "sums", files, todos=todos, sandbox={}, test_command="prove -v")
    result = grade(exercise, {"lib/sums.pl": f"sub half {{ {half} }} sub twice {{ $_[0] * 2 }} 1;"})
    assert scores(result) == {"half": expected, "twice": (1, 0)}


def test_a_candidates_helpers_are_used_but_their_tests_and_runner_settings_are_not(tmp_path, grade, monkeypatch):
    monkeypatch.setenv("GTA7_MAGIC_WORD", "secret")
    files = {
        PYTEST.source: "import os; assert 'GTA7_MAGIC_WORD' not in os.environ\nfrom src.my_solution import *",
        "src/my_solution.py": PYTEST.done,
        "tests/conftest.py": "raise SystemExit",
        "tests/test_mine.py": "def test_slug_mine(): assert False",
        PYTEST.test_file: "\ufeff" + PYTEST.files[PYTEST.test_file].replace("\n", "\r\n"),
        "../escaped.py": "",
    }
    result = grade(PYTEST.build(tmp_path / "text"), files)
    assert scores(result) == {"slug": (3, 0), "initials": (2, 0)}
    assert (result["changedTests"], result["addedTests"]) == (["tests/conftest.py"], ["tests/test_mine.py"])
    assert "../escaped.py" in result["warnings"][0]


WORK = {"src/text.py": "mine", "tests/test_text.py": "tests"}


def under(prefix, files=WORK):
    return {prefix + name: text for name, text in files.items()}


@pytest.mark.parametrize(
    "archive",
    [
        zipped(WORK),
        zipped(under("Downloads/text (1)/text/")),
        zipped(under("é/") | {"é/": "", "__MACOSX/é/src/._text.py": "\0", "é/src/.DS_Store": "\0"}),
        zipped({name.replace("/", "\\"): text for name, text in under("text/").items()}),
        zipped(WORK | {"node_modules/a/src/text.py": "", ".git/HEAD": "", ".venv/lib/a.py": "", ".env": "KEY"}),
        zipped(WORK | {"build/lib/src/text.py": "old"}),
        zipped({"text.py": "mine", "test_text.py": "tests"}),
        zipped(under("text/") | {"text/../../evil.py": "", "/etc/evil.py": ""}),
        zipped({"src/text.py": "mine".encode("utf-16"), "tests/test_text.py": "tests".encode("utf-8-sig")}),
        tarred(under("./text/")),
    ],
    ids=["plain", "wrapped", "macos", "powershell", "clutter", "build", "loose", "escaping", "encodings", "tar"],
)
def test_an_archive_reads_the_same_however_it_was_made(tmp_path, archive):
    work = read_work(Project(PYTEST.build(tmp_path), "chosen"), open_archive(archive))
    assert (work.files, work.left_out) == (WORK, {})


def test_a_name_that_macos_zipped_keeps_its_accent(tmp_path):
    archive = zipped(WORK | {"src/cafeXX.py": ""}).replace(b"cafeXX", "cafe\u0301".encode())
    assert "src/café.py" in read_work(Project(PYTEST.build(tmp_path), "chosen"), open_archive(archive)).files


def test_what_cannot_be_handed_in_is_named_unless_it_is_as_it_was_handed_out(tmp_path):
    project = Project(
        PYTEST.build(tmp_path, files={"setup.py": "a", "Makefile": "b", "src/logo.png": b"\0\1"}), "chosen"
    )
    sent = {"setup.py": "a", "Makefile": "changed", "helper.py": "", "src/logo.png": b"\0\1", "src/big.py": "a" * 10**6}
    work = read_work(project, open_archive(zipped(WORK | sent)))
    codes = {path: refusal.code for path, refusal in work.left_out.items()}
    assert codes == {"Makefile": "forbidden", "helper.py": "forbidden", "src/big.py": "too_large"}


def test_what_was_handed_out_from_outside_the_sandbox_is_no_change(tmp_path):
    extra = {"src/__init__.py": "", "scripts/seed.py": "seed"}
    project = Project(PYTEST.build(tmp_path, files=extra, sandbox={}), "chosen")
    work = read_work(project, open_archive(project.skeleton.to_zip("text", "https://example.org")))
    assert (list_changes(project, work.files), work.left_out) == ([], {})


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped(under("final/") | under("final 2/")), "two copies"),
        (zipped({"cv.pdf": ""}), "Expected: src/text.py"),
        (zipped(WORK)[:-30], "damaged"),
        (zipped(WORK).replace(b"mine", b"mien"), "damaged"),
        (b"Rar!\x1a\x07", "not a zip"),
    ],
    ids=["two copies", "wrong file", "cut short", "corrupt", "rar"],
)
def test_an_archive_that_cannot_be_read_says_why(tmp_path, archive, cause):
    with pytest.raises(ExerciseError, match=cause):
        read_work(Project(PYTEST.build(tmp_path), "chosen"), open_archive(archive))


def test_a_folder_of_submissions_is_ranked_and_a_bad_one_stops_nothing(tmp_path, capsys):
    exercise = PYTEST.build(tmp_path / "text", **UNITTEST)
    inbox = {
        "a.zip": zipped({f"text/{PYTEST.source}": PYTEST.half_done}),
        f"b/text/{PYTEST.source}": PYTEST.done,
        "c.json": json.dumps({"files": {PYTEST.source: "cut…"}, "truncated": "yes"}),
        "grades.json": "",
        "notes.txt": "",
    }
    write(tmp_path / "inbox", inbox)
    assert main([str(exercise), "--grade", str(tmp_path / "inbox"), "--jobs", "2"]) == 1
    printed = capsys.readouterr()
    rows = [line.split() for line in printed.out.splitlines()]
    assert rows[1:3] == [["b", "2/2", "✓", "3/3", "✓", "2/2"], ["a.zip", "0/2", "✗", "2/3", "✗", "0/2"]]
    assert "c.json was not graded: This result was cut short" in printed.out
    assert "3/3" in printed.err  # the progress bar

    assert main([str(exercise), "--grade", str(tmp_path / "inbox/b")]) == 0
    assert capsys.readouterr().out.startswith("b: 2 of 2 TODOs of text solved")


async def test_the_download_is_graded_and_reported_on_with_one_command_each(start, tmp_path, capsys):
    for exo in ("front", "back"):
        PYTEST.build(tmp_path / "roles" / exo, exo, **UNITTEST)
    product = start(hosted=True, TUTOR_PROJECT_ROOT=str(tmp_path / "roles"))
    for exo, source in (("front", PYTEST.done), ("back", PYTEST.half_done)):
        candidate = await invited(product, "../same\x1b[2J label", exercise=exo)
        await candidate.call("submit_work", files={PYTEST.source: source})
    download = tmp_path / "candidates.zip"
    download.write_bytes((await product.http.get("/api/candidates.zip", headers=AS_KEEPER)).content)

    async def recruiter(*arguments):
        assert await asyncio.to_thread(main, list(map(str, arguments))) == 0
        return capsys.readouterr().out

    batch = json.loads(await recruiter(tmp_path / "roles", "--grade", download, "--json"))
    assert [(grade["exercise"], scores(grade)["slug"]) for grade in batch["grades"]] == [
        ("back", (2, 1)),
        ("front", (3, 0)),
    ]
    one_role = await recruiter(tmp_path / "roles/back", "--grade", download)
    assert ("other exercises: 1" in one_role, "\x1b" in one_role) == (True, False)
    await recruiter(download, "--reports", tmp_path / "reports")
    assert ["Work last handed in" in file.read_text() for file in (tmp_path / "reports").iterdir()] == [True, True]

    url = f"/api/candidates/{candidate.id}/grade"
    saved = await product.http.post(url, json=batch["grades"][0], headers=AS_KEEPER)
    assert scores(saved.json()["grade"])["slug"] == (2, 1)
    assert "hush" in saved.text  # The name of the hidden test that failed is for the recruiter alone.
    assert "hush" not in (await product.http.get(f"{candidate.path}/invitation")).text
    assert '"solved: slug"' in (await product.http.get("/api/candidates.csv", headers=AS_KEEPER)).text
    await candidate.call("submit_work", files={PYTEST.source: PYTEST.done})
    assert (await product.http.get(url.removesuffix("/grade"), headers=AS_KEEPER)).json()["summary"]["grade"] is None
    assert (await product.http.post(url, json=batch["grades"][0], headers=AS_KEEPER)).status_code == 409
