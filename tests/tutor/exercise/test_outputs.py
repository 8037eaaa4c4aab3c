"""`outputs/` holds what Jest 30, Vitest 3 and 4, Surefire 2.22, Django 5.2 and pytest 9 really printed."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor.exercise.runners import read_output

OUTPUTS = Path(__file__).with_name("outputs")
EXPECTED = json.loads((OUTPUTS / "expected.json").read_text())


def output_of(name):
    return (OUTPUTS / f"{name}.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", EXPECTED)
def test_a_real_output_gives_its_true_counts_with_any_line_ends(name):
    truth = EXPECTED[name]
    outcome = read_output(output_of(name), truth["exit"])
    assert {key: getattr(outcome, key) for key in truth} == truth
    assert len(outcome.failures) == (truth["failing"] or 0)
    assert "\x1b" not in outcome.tail
    assert read_output(output_of(name).replace("\n", "\r\n"), truth["exit"]) == outcome


@pytest.mark.parametrize(
    ("name", "test", "error"),
    [
        ("jest_color", "c.test.js › price › formats", 'Expected: "12 000"; Received: "12000"'),
        ("jest_diff", "src/velo.test.js › tarif réduit › table 3 donne 6", "deep equality; - 2,; + 1,"),
        ("vitest_dot", "mix.test.js > prix > lève 1", "Error: TODO: implémenter"),
        ("pytest_quiet", "test_mix.py::test_param[a - b]", "assert 'a - b' == 'ok'"),
        ("pytest_no_summary", "test_param[a - b]", "assert 'a - b' == 'ok'"),
        ("pytest_subtests", "test_sub.py::Old::test_many", "1 != 0"),
        ("django_verbose", "shop.test_mix.Mix.test_chained", "ValueError: no price"),
        ("surefire_mixed", "PriceTest.formats", "expected:<12[ ]000>"),
        ("surefire_reruns", "demo.PriceTest.raises", "UnsupportedOperation TODO"),
    ],
)
def test_a_failure_has_its_name_and_first_error(name, test, error):
    assert error in {failure.name: failure.error for failure in read_output(output_of(name), 1).failures}[test]


@pytest.mark.parametrize(
    "name", ["jest_collect_error", "pytest_collect_error", "django_collect_error", "django_startup_error"]
)
def test_a_suite_that_did_not_load_says_why(name):
    [error] = read_output(output_of(name), 1).suite_errors
    assert error.error.startswith("SyntaxError")


@pytest.mark.parametrize(
    ("name", "status"),
    [
        ("jest_no_tests", "no_tests"),
        ("pytest_name_filter_no_match", "no_tests"),
        ("vitest_name_filter_no_match", "no_tests"),
        ("vitest_collect_error", "error"),
        ("surefire_collect_error", "error"),
        ("vitest_hook", "error"),
    ],
)
def test_no_tests_outranks_an_exit_code_but_is_never_said_of_a_broken_suite(name, status):
    assert read_output(output_of(name), 1).status == status


def test_the_report_of_surefire_3_and_junit_5_is_read():
    output = """\
[ERROR] demo.DbTest -- Time elapsed: 0.01 s <<< ERROR!
java.lang.IllegalStateException: no db
[INFO] Results:
[ERROR] Failures:
[ERROR]   PriceTest.formats:12->check:30 expected: <1> but was: <2>
[ERROR] Errors:
[ERROR]   DbTest.connect:8 » IllegalState no db
[ERROR]   PriceTest$Rounding.raises:20 » UnsupportedOperation TODO
[ERROR] Tests run: 5, Failures: 1, Errors: 2, Skipped: 0
"""
    outcome = read_output(output, 1)
    assert (outcome.passing, outcome.failing) == (2, 2)
    assert [failure.name for failure in outcome.failures] == ["PriceTest.formats", "PriceTest$Rounding.raises"]


@pytest.mark.parametrize(
    ("pasted", "counts"),
    [
        ("Tests:       1 failed, 2 passed, 3 total", (2, 1)),
        ("Tests  1 failed | 2 passed (3)", (2, 1)),
        ("1 failed, 2 passed in 75.10s (0:01:15)", (2, 1)),
        ("Ran 3 tests in 0.1s\n\nFAILED (failures=1)", (2, 1)),
        ("[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0", (2, 1)),
        ("3 files copied in 0.2s", (None, None)),
    ],
)
def test_a_pasted_summary_is_enough_alone(pasted, counts):
    outcome = read_output(pasted, None)
    assert (outcome.passing, outcome.failing) == counts


def test_a_long_output_is_read_before_its_tail_is_cut():
    outcome = read_output(output_of("vitest_mixed") + "coverage table\n" * 5000, 1)
    assert (outcome.failing, len(outcome.failures)) == (2, 2)
    assert len(outcome.tail) <= 4000


LINES = sorted({line for name in EXPECTED for line in output_of(name).splitlines()[-14:]})


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(LINES), max_size=40), st.sampled_from([None, 0, 1]))
def test_any_jumble_of_runners_lines_gives_a_consistent_outcome(lines, exit):
    outcome = read_output("\n".join(lines), exit)
    assert min(outcome.passing or 0, outcome.failing or 0, outcome.skipped or 0) >= 0
    assert (outcome.status == "failed") == bool(outcome.failing)
    assert outcome.status != "passed" or (outcome.passing and not exit)


def test_an_error_in_tap_keeps_both_values_and_no_other_field():
    block = [
        "---",
        "error: |-",
        "  Not equal:",
        "  + actual - expected",
        "",
        "  + 1",
        "  - 2",
        "stack: |-",
        "  a.js",
        "...",
    ]
    output = "\n".join(["not ok 1 - sum", *(f"  {line}" for line in block), "1..1"])
    assert read_output(output, 1).failures[0].error == "Not equal: + actual - expected + 1 - 2"
