"""Markdown, formulas and figures, and the answers that the server grades."""

import random

import pytest
from playwright.sync_api import expect

from tests.browser.people import (
    CHART,
    PHONE,
    QUIZ,
    REFLECTION,
    TYPED,
    activity,
    button,
    heading,
    needs_bundles,
    open_tab,
    send_attempt,
    without_node,
)

pytestmark = needs_bundles

LINK = '<a href="https://a.example/b" title="https://a.example/b" target="_blank" rel="noopener noreferrer">'
MARKDOWN = {
    "**a *b* c** and `x **y**`": "<p><strong>a <em>b</em> c</strong> and <code>x **y**</code></p>",
    r"\*plain\* and ``a ` b``": "<p>*plain* and <code>a ` b</code></p>",
    "~~old~~ *a*b*": "<p><s>old</s> <em>a*b</em></p>",
    "See https://a.example/b.": f"<p>See {LINK}https://a.example/b</a>.</p>",
    "## Title\r\ntext": "<h4>Title</h4><p>text</p>",
    "```js\n  <b>\n\n- $x$ `|`": '<pre tabindex="0"><code>  &lt;b&gt;\n\n- $x$ `|`</code></pre>',
    "3. a\n   - b\n\n4. c": '<ol start="3"><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p></li></ol>',
    "> a\n\n---": "<blockquote><p>a</p></blockquote><hr>",
    "|a|\n|-|\n|`b || c` d\\|e|": (
        '<table tabindex="0"><thead><tr><th>a</th></tr></thead>'
        "<tbody><tr><td><code>b || c</code> d|e</td></tr></tbody></table>"
    ),
}
LEFT_AS_WRITTEN = [
    "f(x)*(x+1)*(x+2) and a*b*c",
    "COUNT(*) versus COUNT(*), or t.*, u.* in main.py",
    "2 * 3 * 4, 2**3**2, snake_case_name, __init__",
    "R$ 5 and R$ 7, US$5 or US$7, $5 and $7, $5-$7",
    "5 $ and 7 $, or **kwargs and 2**3",
    "$ 5 + $ 2 = $ 7",
    r"$\nosuchcommand{x}$",
]
FORMULAS = ["$x^2$", r"\(a_1 * b_2 * c\)", "$$\na\n- b\n$$", r"\[\frac12\]", "|a|\n|-|\n|$|x|$|", "R$ 5 is $5x$"]
FORMULAS += ["$ x^2 $", r"$\$5$", r"$\sen x$", r"\begin{align*} a &= b \\ c &= d \end{align*}", "$50% x$"]

# Every point along every arrow, but for its two ends, against every box.
CROSSINGS = """() => [...document.querySelectorAll(".canvas")].flatMap((canvas) => {
    const origin = canvas.getBoundingClientRect();
    const boxes = [...canvas.querySelectorAll("button")].map((box) => box.getBoundingClientRect());
    const isInside = (x, y) => (box) => x > box.left + 2 && x < box.right - 2 && y > box.top + 2 && y < box.bottom - 2;
    return [...canvas.querySelectorAll("path")].filter((path) => {
        const points = Array.from({ length: 200 }, (_, n) => path.getPointAtLength(path.getTotalLength() * n / 200));
        return points.some(({ x, y }) => boxes.some(isInside(origin.left + x, origin.top + y)));
    }).map((path) => path.getAttribute("d"));
})"""


def messages(visit, tutor, bodies, **options):
    page = visit(tutor.start(*({"type": "message", "title": "Note", "body": body} for body in bodies)), **options)
    shown = page.get_by_role("log").locator(".prose")
    expect(shown).to_have_count(len(bodies))
    return shown.all()


def diagram(labels, edges):
    nodes = [{"id": str(number), "label": label} for number, label in enumerate(labels)]
    edges = [{"from": str(start), "to": str(end), "label": label} for start, end, label in edges]
    return {"type": "diagram", "title": "Tree", "caption": "Look.", "nodes": nodes, "edges": edges}


def test_markdown_is_read_as_tutors_write_it(visit, tutor):
    tangles = [">" * 6000, "**a " * 2900, "- " * 5000 + "x", "[a](" * 2900, r"\[" * 5000, "$" + "{" * 9000 + "$"]
    tangles += ["$ =" * 3900, "$" + r"\$" * 5000, r"\begin{a}" * 1300]
    shown = messages(visit, tutor, [*MARKDOWN, *LEFT_AS_WRITTEN, *tangles])
    expected = [*MARKDOWN.values(), *(f"<p>{text}</p>" for text in LEFT_AS_WRITTEN)]
    assert [message.inner_html() for message in shown[: len(expected)]] == expected


def test_formulas_are_typeset(visit, tutor):
    shown = messages(visit, tutor, FORMULAS)
    assert [message.locator("math").count() for message in shown] == [1] * len(FORMULAS)
    expect(shown[-1]).to_contain_text("%")


def test_without_node_text_and_diagrams_can_still_be_read(visit, tutor):
    [message] = messages(visit, tutor, ["Use `x`, $x^2$:\n```py\nx = 1\n```\nDone."], before=without_node)
    expect(message.locator("code")).to_have_text(["x", "x = 1"])
    expect(message).to_contain_text("$x^2$")
    tutor.do("add_block", block=diagram("AB", [(0, 1, "then")]))
    expect(message.page.get_by_text("A → B (then)")).to_be_visible()


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_no_arrow_crosses_a_box(visit, tutor, device):
    generator = random.Random(1)
    figures = [diagram(["constructor", *(f"Child {n}" for n in range(6))], [(0, n, None) for n in range(1, 7)])]
    for _ in range(8):
        labels = ["word " * generator.randint(1, 7) for _ in range(8)]
        edges = [(generator.randrange(8), generator.randrange(8), generator.choice([None, "if so"])) for _ in range(12)]
        figures.append(diagram(labels, edges))
    page = visit(tutor.start(*figures), **device)
    if device:
        button(page, "Study").tap()
    expect(page.locator(".canvas[style]")).to_have_count(len(figures))
    assert page.evaluate(CROSSINGS) == []
    assert page.locator(".diagram").last.evaluate("(frame) => frame.scrollWidth <= frame.clientWidth")


def test_boxes_keep_the_order_in_which_they_were_written(visit, tutor):
    tree = diagram("4261357", [(0, 1, None), (0, 2, None), (1, 3, None), (1, 4, None), (2, 5, None), (2, 6, None)])
    diamond = diagram("abcd", [(0, 1, None), (0, 2, None), (1, 3, None), (2, 3, None)])
    page = visit(tutor.start(tree, diamond))
    expect(page.locator(".canvas[style]")).to_have_count(2)
    left_of = {box.inner_text(): box.bounding_box()["x"] for box in page.locator(".canvas button").all()}
    assert sorted("1234567", key=left_of.get) == list("1234567") and left_of["b"] < left_of["c"]


def test_a_negative_bar_points_left_and_a_plot_does_not_join_across_a_pole(visit, tutor):
    points = [{"label": "May", "value": -2}, {"label": "June", "value": 6}]
    functions = [{"label": "$1/x$", "expression": "1/(x - 0.01)"}, {"label": "wave", "expression": "sin(x^2)"}]
    plot = {"type": "plot", "title": "Poles", "caption": "Look.", "functions": functions, "from": -3, "to": 3}
    page = visit(tutor.start(CHART | {"points": points}, plot))
    curves = page.locator(".plot .curve")
    expect(curves).to_have_count(2)
    assert [curve.get_attribute("d").count("M") for curve in curves.all()] == [2, 1]
    loss, gain = (bar.bounding_box() for bar in page.locator(".bar").all())
    assert loss["x"] + loss["width"] == pytest.approx(gain["x"], abs=1)
    assert gain["width"] == pytest.approx(3 * loss["width"], abs=2)


def test_an_expression_is_read_back_before_it_is_sent_and_a_slip_is_no_attempt(visit, tutor):
    page = visit(tutor.start(TYPED))
    page.get_by_label("Your answer").fill("3(x")
    expect(page.locator(".reading")).to_have_text("A closing ) is missing.")
    send_attempt(page)
    expect(activity(page).locator(".notice")).to_have_text("A closing ) is missing.")
    page.get_by_label("Your answer").fill("x·3x")
    expect(page.locator(".reading math")).to_have_text("x⋅3⋅x")
    send_attempt(page)
    expect(activity(page)).to_contain_text("The power comes down.")
    assert len(tutor.attempts()) == 1


def test_several_options_can_be_ticked(visit, tutor):
    page = visit(tutor.start(QUIZ | {"correctIndex": None, "correctIndexes": [0, 2]}))
    page.get_by_role("checkbox", name="two").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("One is missing, or one is too many.")
    page.reload()
    page.get_by_role("checkbox", name="four").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Those are the ones.")


def test_a_figure_or_feedback_that_arrives_out_of_sight_is_pointed_to(visit, tutor):
    page = visit(tutor.start(QUIZ), viewport={"width": 1200, "height": 500})
    page.get_by_label("three").check()
    send_attempt(page)
    expect(activity(page)).to_contain_text("Passed")
    first = tutor.attempts()[0]["id"]
    tutor.advance()
    tutor.do("add_block", block=REFLECTION)
    page.get_by_label("Your answer").fill("An offset.")
    send_attempt(page)
    expect(heading(page, "Why zero?")).to_be_visible()

    open_tab(page, "Plan")
    tutor.do("review_attempt", attemptId=first, passed=True, feedback="A late thought.")
    tutor.do("add_block", block=CHART)
    button(page, "New feedback: Count the turns").click()
    expect(page.get_by_text("A late thought.")).to_be_in_viewport()
    page.get_by_text("By month.").scroll_into_view_if_needed()
    expect(page.locator(".news button")).to_have_count(0)
    page.locator(".tabpanel").first.evaluate("(panel) => panel.scrollTo(0, 0)")
    tutor.do("add_block", block=CHART | {"title": "Costs", "caption": "By week."})
    button(page, "New chart: Costs").click()
    expect(page.get_by_text("By week.")).to_be_in_viewport()
