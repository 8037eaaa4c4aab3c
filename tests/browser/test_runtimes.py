"""Real Python and SQLite in the browser, from a copy on loopback."""

import pytest
from playwright.sync_api import expect

from tests.browser.loopback import loopback
from tests.browser.people import activity, button, npm_file, send_attempt, write_code

STARTUP_MS = 120_000
PYTHON = {
    "type": "code",
    "title": "Squares",
    "prompt": "Write `squares`.",
    "language": "python",
    "tests": [{"label": "three squares", "expression": "squares(3) == [0, 1, 4]"}],
}
SQL = {
    "type": "code",
    "title": "Every pet",
    "prompt": "List each owner with their pet.",
    "language": "sql",
    "setup": (
        "create table owner(id, name); insert into owner values (1, 'Ana'), (2, 'Bo; <b>');"
        "create table pet(owner, name); insert into pet values (1, 'Rex'); -- done"
    ),
    "expectedRows": [["Ana", "Rex"], ["Bo; <b>", None]],
}
JOIN = "select o.name, p.name from owner o {} join pet p on p.owner = o.id"


@pytest.fixture(autouse=True)
def _runtimes():
    npm_file("pyodide")
    npm_file("@sqlite.org/sqlite-wasm")


def run(page, code, shows):
    write_code(page, code)
    button(page, "Run").click()
    report = activity(page).locator(".outcome").first
    expect(report).to_contain_text(shows, timeout=STARTUP_MS)
    return report


def test_python_prints_fails_loops_and_passes(visit, tutor):
    page = visit(tutor.start(PYTHON))
    report = run(page, "def squares(n)\n    pass", "SyntaxError: expected ':'")
    expect(report).to_contain_text('File "main.py", line 1')
    report = run(page, "def f():\n    return 1 / 0\nprint('olá', end='')\nf()", "ZeroDivisionError")
    expect(report.locator("pre")).to_have_text("olá")
    assert report.locator(".traceback").inner_text().count("File ") == 2
    run(page, "f", "NameError")  # Nothing is left of the run before.
    run(page, "input()", "input() does not work here")
    run(page, "import numpy", "Only Python's standard library")
    run(page, "def squares(n): return squares(n)", "RecursionError")
    run(page, "def squares(n): return [n]", "squares(3) → [3]")
    report = run(page, "print('before')\nwhile True: pass", "Stopped after 5 seconds")
    expect(report.locator("pre")).to_have_text("before")

    report = run(page, "def squares(n): return [i * i for i in range(n)]\nprint(squares(2))", "[0, 1]")
    expect(report.locator(".checks .good")).to_contain_text("three squares")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    evidence = tutor.attempts()[0]["runtimeEvidence"]
    assert (evidence["status"], evidence["output"], evidence["trusted"]) == ("passed", "[0, 1]\n", False)


def test_python_runs_asyncio_and_leaves_the_next_run_no_file_and_no_changed_module(visit, tutor):
    page = visit(tutor.start(PYTHON))
    spoil = "import asyncio, math\nmath.pi = 3\nopen('left', 'w')\nprint(asyncio.run(asyncio.sleep(0.01, 6 * 7)))"
    run(page, spoil, "42")
    run(page, "import math, os\nprint(round(math.pi, 2), os.path.exists('left'))", "3.14 False")


def test_python_reaches_no_network_no_storage_and_no_key(visit, tutor):
    with loopback() as server:
        url = tutor.start(PYTHON)
        code = f"""import js
request = js.XMLHttpRequest.new()
try:
    request.open("GET", "{server.url}", False)
    request.send()
except Exception:
    print("refused")
print([name for name in ("localStorage", "indexedDB", "caches", "navigator") if hasattr(js, name)], js.location.href)
"""
        report = run(visit(url), code, "refused\n[] http")
        assert url.partition("#")[2] not in report.inner_text() and server.connections == 0


def test_sql_shows_its_tables_its_results_and_its_mistakes(visit, tutor):
    page = visit(tutor.start(SQL))
    expect(page.locator(".tables td")).to_have_text(["1", "Ana", "2", "Bo; <b>", "1", "Rex"], timeout=STARTUP_MS)
    run(page, "selec 1", 'near "selec": syntax error')
    run(page, "delete from pet; -- gone", "no statement returns rows")
    keyed = "create table a(id primary key); create table b(id references a); insert into b values (1)"
    run(page, keyed, "FOREIGN KEY constraint failed")
    run(page, JOIN.format("inner"), "1 row, expected 2")
    endless = "with recursive n(x) as (select 1 union all select x + 1 from n) select {} from n"
    run(page, endless.format("x"), "1000+ rows")
    run(page, endless.format("count(*)"), "Stopped after 5 seconds")
    run(page, JOIN.format("left") + " order by 1 desc", "in another order")

    report = run(page, f"select ';'; {JOIN.format('left')};\n", "2 rows")
    expect(report.locator("td")).to_have_text(["Ana", "Rex", "Bo; <b>", "NULL"])
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    evidence = tutor.attempts()[0]["runtimeEvidence"]
    assert evidence["status"] == "passed" and "Bo; <b> | NULL" in evidence["output"]


def test_a_runtime_loads_only_for_its_activity_with_a_bar_and_a_failed_download_is_tried_again(visit, tutor):
    held = []
    page = visit(tutor.start(), before=lambda page: page.route("**/*.wasm", lambda route: held.append(route), times=1))
    expect(page.get_by_text("No activity yet")).to_be_visible()
    assert held == []
    with page.expect_request("**/sqlite3.wasm"):
        tutor.do("add_block", block=SQL)
    expect(page.get_by_role("progressbar", name="Loading SQL…")).to_be_visible()
    held[0].abort()
    expect(activity(page)).to_contain_text("SQL could not be loaded.")
    run(page, "select 6 * 7", "42")
    expect(page.get_by_text("SQL could not be loaded.")).to_be_hidden()


def test_code_can_be_sent_when_its_runtime_cannot_be_loaded(visit, tutor):
    page = visit(tutor.start(PYTHON), before=lambda page: page.route("**/pyodide/*", lambda route: route.abort()))
    expect(activity(page)).to_contain_text("Python could not be loaded.")
    write_code(page, "squares = 1")
    send_attempt(page)
    expect(activity(page)).to_contain_text("Waiting for review")
    assert "runtimeEvidence" not in tutor.attempts()[0]
