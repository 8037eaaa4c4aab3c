"""Typed answers: what passes, what does not, and what cannot be read."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tutor.lessons.classroom import PLOT, QUIZ, TYPED, refused, succeeded
from tutor.lessons.blocks import TypedAnswer
from tutor.lessons.grading.typed_answers import is_accepted
from tutor.lessons.maths.numbers import read_number
from tutor.lessons.maths.parser import parse_expression
from tutor.lessons.maths.printing import to_latex, to_text
from tutor.lessons.maths.sampling import are_equal, has_values
from tutor.lessons.maths.tokens import UnreadableMaths


def passes(kind, accepted, answer, **more):
    return is_accepted(TypedAnswer.model_validate(TYPED | {"kind": kind, "accepted": [accepted], **more}), answer)


@pytest.mark.parametrize(
    ("accepted", "right", "wrong"),
    [
        ("3x^2 e^(x^3)", ["e^{x³}·3x²", "3 X**2 exp(X^3)", "f'(x) = 3xxe^x^3"], ["e^(x^3)", "3x^2 e^(3x)"]),
        ("sin(2x)", ["2 sin x cos x", "Sen 2x", "2sin(x)cos(x)"], ["2 sin x", "sin(2)x"]),
        ("1", ["sin^2 t + cos²(t)", "cosh(x)^2 - sinh(x)^2"], ["x/x + 0.001"]),
        ("0", ["x - x", "sin(pi)"], ["0.0001x"]),
        (r"\frac{1}{2\sqrt{x}}", ["1/(2√x)", "0,5x^-0,5", "½ x⁻¹ sqrt x"], ["1/2√x"]),
        ("ln|x|", ["ln(abs(x))", "log(x^2)/2"], ["ln x"]),
        ("x", ["(x^2 - x)/(x - 1)", "--x"], ["|x|", "y"]),
        ("-x^2", ["-(x^2)"], ["(-x)^2"]),
        ("log10(x) + 2", ["log(100x)", "log_10 x + 2"], ["ln(100x)"]),
        ("sqrt(x - 50)", ["(x-50)^(1/2)"], ["sqrt(x - 51)"]),
        ("(-1)^n n!", ["n!(-1)^(n+2)"], ["n!"]),
        ("6.6e-34 f", ["f*66*10^-35"], ["0"]),
        ("R - r", ["-r + R"], ["r - R"]),
        ("2 pi theta + v_0", ["2πθ + v₀"], ["2πθ + v_1"]),
        ("arcsin x", ["sin^-1 x"], ["1/sin x"]),
        ("|x - 7|", ["sqrt((7 - x)^2)"], ["7 - x"]),
        ("1/(3 cbrt(x^2))", ["x^(-2/3)/3"], ["x^(-1/3)/3"]),
        ("1/(1 + e^-x)", ["E^x/(1 + E^x)", "1 - 1/(e^x + 1)"], ["1/(1 + e^x)"]),
        ("(x - 1)^6", ["x^6 - 6.x^5 + 15x^4 - 20x^3 + 15x^2 - 6x + 1."], ["x^6 - 1"]),
        ("2x cos(x^2)", ["cos(x²)2x", "= 2x•cos(xˆ2)\u200b", r"d/dx sin(x^2) = 2x\;\operatorname{cos}(x^2)"], []),
        ("a_n e^(2t)", ["aₙe²ᵗ", "area ≈ a_n e^(2t)", "f(n, t) = a_n e^(2t)"], ["a n e^2 t"]),
        ("cbrt(x)", [r"\sqrt[3]{x}"], [r"\sqrt{3}{x}", "∜x"]),
        ("sech(x)^2", ["1 - tanh²x", "1 - 1/coth(x)^2"], ["sec²x"]),
        ("ln(xy)", ["ln x + ln y"], ["ln x ln y", "ln(-x^2)"]),
        ("x", [], ["9^9^9^9^9", "(9^9^9)!", "1/0"]),
    ],
)
def test_an_expression_passes_in_any_equal_form(accepted, right, wrong):
    assert [answer for answer in right + wrong if passes("expression", accepted, answer)] == right


@pytest.mark.parametrize(
    ("accepted", "right", "wrong"),
    [
        (
            0.75,
            ["0,75", ".75", "3/4", "¾", "75%", "x = 0.750", "7.5e-1", "≈ 0.75.", r"\frac{3}{4}"],
            ["75", "0.7501", "-0.75"],
        ),
        ("-1.5", ["−1,5", "-1 1/2", "-1½", "- 3/2", "(-1.5)"], ["1.5"]),
        ("1234.5", ["1.234,50", "1,234.5", "1 234,5", "R$ 1234,50", "€1234.5"], ["1234"]),
        ("1500", ["1.500", "1,500", "1,5×10³", "1,5.10³"], ["1.5"]),
        ("2^50", ["1125899906842624"], ["1125899906842625"]),
        ("30", ["30°", "30º"], []),
        ("0.001", ["10^-3", "10⁻³"], ["10^3"]),
        ("1.500", ["1,5"], ["1500"]),
        ("sqrt(2)/2", ["1/√2"], ["0.707"]),
    ],
)
def test_a_number_is_read_as_people_type_it(accepted, right, wrong):
    assert [answer for answer in right + wrong if passes("number", accepted, answer)] == right


def test_a_tolerance_includes_its_own_edge():
    assert [passes("number", "0.3", answer, tolerance=0.1) for answer in ("0.2", "0.4", "0.41")] == [True, True, False]


def test_text_ignores_case_accents_spaces_and_a_full_stop_but_not_signs():
    assert passes("text", "D'Ávila Street", " d’avila   STREET. ")
    assert not passes("text", "a = b", "a ≠ b") and not passes("text", "x2", "x²")
    assert passes("text", "`[0, 1, 4]`", "[ 0,1,4 ]") and not passes("text", "div .note", "div.note")


@pytest.mark.parametrize(
    ("kind", "answer", "problem"),
    [
        ("expression", "2(x + 1", "unclosed"),
        ("expression", "2x +", "unfinished"),
        ("expression", "x2", "unexpected"),
        ("expression", "__import__('os')", "unexpected"),
        ("expression", "(" * 100 + "x" + ")" * 100, "too_long"),
        ("expression", "x+" * 200 + "x", "too_long"),
        ("number", "12 kg", "not_a_number"),
        ("number", "1e999", "not_a_number"),
        ("number", "1,2,3", "not_a_number"),
        ("number", "17*23", "not_worked_out"),
        ("number", "log10(100)", "not_worked_out"),
        ("number", "sin(pi/6)", "not_worked_out"),
        ("expression", "(x - 2)(x + 3) = 0", "equation"),
    ],
)
def test_what_cannot_be_read_names_its_problem(kind, answer, problem):
    with pytest.raises(UnreadableMaths) as raised:
        passes(kind, "1", answer)
    assert raised.value.details["problem"] == problem


PIECES = [*"xy2()|^/*-+!_,. ²½", "sin", "log", "sqrt", "frac", "pi", "e", "10"]


@settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_any_text_is_refused_or_shown_as_something_equal_to_it(text):
    try:
        expression = parse_expression(text)
        assert to_latex(expression)
    except UnreadableMaths:
        return
    assert are_equal(parse_expression(to_text(expression)), expression) == has_values(expression)


@pytest.mark.parametrize("text", ["x" * 300, "-" * 299 + "x", "x^" * 39 + "x", "sin" * 39 + "x", "1+" * 149 + "1"])
def test_the_longest_expressions_fit_the_stack(text):
    expression = parse_expression(text)
    assert to_latex(expression) and to_text(expression) and are_equal(expression, expression)


def test_an_ambiguous_number_has_both_values():
    assert read_number("1,500") == [1.5, 1500]


async def test_the_learner_is_shown_how_an_expression_was_read(product):
    reading = succeeded(await product.http.post("/api/maths/read", json={"kind": "expression", "answer": "1/2x²"}))
    assert reading == {"text": "1/2·x^2", "latex": r"\frac{1}{2} \cdot {x}^{2}"}
    assert await product.call("tutor_app_read_maths", kind="expression", answer="1/2x²") == reading


async def test_a_slip_costs_no_attempt_and_the_explanation_is_earned(room):
    block = await room.add(TYPED)
    assert refused(await room.post("attempts", blockId=block, confidence=1, answer="3x^")) == (400, "invalid")
    await room.attempt(block, answer="x^2")
    assert "hidden" not in str(await room.view()) and "3x^2" not in str(await room.view())
    await room.attempt(block, answer="3xx")
    view = await room.view()
    assert [attempt["result"]["status"] for attempt in view["attempts"]] == ["needs_work", "passed"]
    assert view["blocks"][0]["explanation"] == TYPED["explanation"]


async def test_a_quiz_with_several_right_options_takes_exactly_those(room):
    block = await room.add(QUIZ | {"correctIndex": None, "correctIndexes": [0, 2]})
    shown = (await room.view())["blocks"][0]
    assert shown["multiple"]
    for picked, status in [("two", "needs_work"), ("two four never", "needs_work"), ("four two", "passed")]:
        choices = [shown["options"].index(option) for option in picked.split()]
        attempt = await room.attempt(block, choices=choices)
        assert (attempt["result"]["status"], attempt["choices"]) == (status, sorted(choices))
    for_tutor = (await room.call("get_session"))["attempts"][-1]
    assert (for_tutor["choices"], for_tutor["answer"]) == ([0, 2], "two; four")


async def test_a_plot_reaches_the_learner_as_values_with_gaps_outside_its_domain(room):
    await room.add(PLOT)
    plot = (await room.view())["blocks"][0]
    values = plot["functions"][0]["values"]
    assert (plot["from"], plot["to"], values[0], values[len(values) // 2], values[-1]) == (-1, 1, None, 0, 1)
