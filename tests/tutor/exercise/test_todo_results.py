"""Each TODO is judged by its own tests, with real runners and with pasted output."""

import json
import subprocess

import pytest

from recruiter.__main__ import main
from tests.tutor.exercise.invited import invited
from tests.tutor.exercise.roles import NODE, NODE_JUNIT, PYTEST, every_runner, needs_node
from tests.tutor.exercise.shop import build, log_of, write
from tutor.exercise.project.folder import Project
from tutor.exercise.source.ownership import TestIndex


def local(start, role, folder, **config):
    root = role.build(folder / "text", files={role.source: role.half_done}, with_hidden=False, **config)
    return start(TUTOR_PROJECT_ROOT=str(root)), root


@every_runner
async def test_a_todo_is_judged_by_its_own_tests_in_a_shared_file(start, tmp_path, role, config):
    product, root = local(start, role, tmp_path, **config)

    async def run(**filter):
        result = await product.call("run_tests", **filter)
        return result["status"], result["passing"], result["failing"], result["solved"], result["unsolved"]

    assert await run() == ("failed", 3, 2, ["slug"], ["initials"])
    assert len(log_of(root)[-1]["passed"]) == 2
    assert await run(filter="slug") == ("passed", 2, 0, ["slug"], [])
    assert await run(filter="initials") == ("failed", 0, 2, [], ["initials"])
    assert await run(filter="joins words") == ("passed", 1, 0, [], [])


@pytest.mark.parametrize("role", [PYTEST, pytest.param(NODE, marks=needs_node)], ids=["pytest", "node"])
async def test_a_green_run_of_another_file_earns_no_credit(start, tmp_path, capsys, role):
    product, root = local(start, role, tmp_path)
    for todo in ("slug", "initials"):
        await product.call("get_hint", todo_id=todo, level=3)
    other = next(path for path in role.files if "other" in path)
    assert (await product.call("run_tests", filter=other))["status"] == "passed"
    main([str(root)])
    assert capsys.readouterr().out.count("no passing run followed") == 2
    await product.call("run_tests")
    main([str(root)])
    assert capsys.readouterr().out.count("no passing run followed") == 1


@needs_node
async def test_a_report_from_an_earlier_run_is_not_read_again(start, tmp_path):
    product, root = local(
        start, NODE, tmp_path, test_command=f"test ! -f stop && {NODE_JUNIT}", test_report="report.xml"
    )
    assert (await product.call("run_tests"))["passing"] == 3
    write(root, {"stop": ""})
    run = await product.call("run_tests")
    assert (run["status"], run["passing"]) == ("error", None)


async def test_a_runner_in_an_unparsed_language_is_narrowed_by_the_names_in_its_report(start, tmp_path):
    report = """<testsuite name="text"><testcase classname="text" name="TestSlug/empty"/>
        <testcase classname="text" name="TestInitials"><failure message="want AL"/></testcase></testsuite>"""
    todos = [{"id": id, "title": id, "files": ["a.go"], "test_files": ["a_test.go"]} for id in ("slug", "initials")]
    files = {"a.go": "", "a_test.go": 'func TestSlug() { t.Run("empty") }\nfunc TestInitials() {}', "canned": report}
    command = {"test_command": "cp canned out.xml && false", "test_report": "out.xml", "test_filter_flag": "-run"}
    product = start(TUTOR_PROJECT_ROOT=str(build(tmp_path, files, todos=todos, sandbox={}, **command)))
    run = await product.call("run_tests", filter="slug")
    assert (run["status"], run["passing"], run["solved"], run["unsolved"]) == ("passed", 1, ["slug"], ["initials"])
    assert (await product.call("run_tests", filter="empty"))["solved"] == []  # Nobody knows what else slug has.


@pytest.mark.parametrize("role", [PYTEST, pytest.param(NODE, marks=needs_node)], ids=["pytest", "node"])
async def test_a_hosted_run_gives_the_filtered_command_and_reads_its_last_lines(start, tmp_path, capsys, role):
    candidate = await invited(start(hosted=True, TUTOR_PROJECT_ROOT=str(role.build(tmp_path / "served"))))
    message = (await candidate.call("run_tests", filter="slug"))["error"]["message"]
    assert "last lines are enough" in message
    own_copy = role.build(tmp_path / "own", files={role.source: role.half_done}, with_hidden=False)
    process = subprocess.run(message.split("`")[1], shell=True, cwd=own_copy, capture_output=True, text=True)
    last_lines = "\n".join(process.stdout.splitlines()[-9:])
    run = await candidate.call("run_tests", filter="slug", output=last_lines, exit=process.returncode)
    assert (run["status"], run["passing"], run["solved"]) == ("passed", 2, ["slug"])
    write(tmp_path, {"log.json": json.dumps(await candidate.log())})
    main([str(tmp_path / "log.json")])
    assert "Calls: 1, of which refused: 0" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("output", "solved"),
    [
        ("5 passed, 1 skipped in 0.1s", ["slug", "initials"]),
        ("1 passed in 0.1s", []),
        ("1 failed, 4 passed in 0.1s", []),
        (
            "=== short test summary info ===\nFAILED tests/test_text.py::TestInitials::test_takes_nothing - no\n"
            "1 failed, 4 passed in 0.1s",
            ["slug"],
        ),
    ],
    ids=["all", "too few", "an unnamed failure", "a namesake fails"],
)
async def test_pasted_counts_earn_credit_only_when_they_settle_it(start, tmp_path, output, solved):
    candidate = await invited(start(hosted=True, TUTOR_PROJECT_ROOT=str(PYTEST.build(tmp_path / "text"))))
    assert (await candidate.call("run_tests", output=output))["solved"] == solved


CART = "export function total() {}\nexport function cartTotal() {}\nexport function tax() {}\n"
CART_TESTS = """\
it('total of nothing', () => {});
it('cart total adds', () => {});
it('subtotal is no function of ours', () => {});
it('rounds', () => { expect(total(1)); });
describe('cartTotal', () => { it('uses total', () => {}); });
"""


@pytest.mark.parametrize(
    ("todo", "tests", "expected"),
    [
        ("total", [], ["total of nothing", "rounds", "total is hidden"]),
        ("cartTotal", [], ["cart total adds", "uses total"]),
        ("tax", [], ["total of nothing", "cart total adds", "subtotal is no function of ours", "rounds", "uses total"]),
        ("tax", ["ROUNDS", "VAT"], ["rounds", "adds VAT"]),
    ],
)
def test_which_tests_a_todo_owns(tmp_path, todo, tests, expected):
    todos = [
        {"id": id, "title": id, "files": ["src/cart.js"], "test_files": ["src/cart.test.js"]}
        | ({"tests": tests} if id == todo else {})
        for id in ("total", "cartTotal", "tax")
    ]
    project = Project(build(tmp_path, {"src/cart.js": CART, "src/cart.test.js": CART_TESTS}, todos=todos), "chosen")
    index = TestIndex(project, {"src/more.test.js": "it('total is hidden', () => {}); it('adds VAT', () => {});"})
    assert [case.name for case in index.cases_of(todo)] == expected
