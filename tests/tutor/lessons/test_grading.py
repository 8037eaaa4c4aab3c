import pytest

from tutor.lessons.blocks import Check
from tutor.lessons.errors import LessonError
from tutor.lessons.grading.html_checks import run_checks


def passes(html, selector, kind, value=None, attribute=None):
    check = Check(label="It", selector=selector, kind=kind, value=value, attribute=attribute)
    return run_checks([check], html)[0].passed


@pytest.mark.parametrize(
    ("expected", "html", "check"),
    [
        (True, "<UL><LI>one<li>two", ("ul > li + li", "exists")),
        (False, "<!-- <h1>Hi</h1> -->", ("h1", "exists")),
        (False, "<textarea><h1>Hi</h1></textarea>", ("h1", "exists")),
        (False, '<p class="Big">', (".big", "exists")),
        (False, "<h1> \n&nbsp;<!-- Hi --></h1>", ("h1", "text_nonempty")),
        (True, "<p></p><p><b>Hi</b></p>", ("p", "text_nonempty")),
        (True, "<p>Good\r\n   <em>morning</em>, all</p>", ("p", "text_includes", "Good  morning,")),
        (False, "<p>good morning</p>", ("p", "text_includes", "Good")),
        (False, "<p>a<!-- secret --></p>", ("p", "text_includes", "secret")),
        (False, "<p>Good</p><p>morning</p>", ("p", "text_includes", "Good morning")),
        (True, "<p>no</p><p> Fish &amp; chips </p>", ("p", "text_equals", "Fish & chips")),
        (True, "<p>Ola\u0301</p>", ("p", "text_equals", "Olá")),
        (False, "<p>Hi there</p>", ("p", "text_equals", "Hi")),
        (True, "\ufeff<html lang=pt><title>T</title>", ("head > title", "text_equals", "T")),
        (True, "<a HREF='/x'>", ("a", "attribute_equals", "/x", "Href")),
        (False, "<a href='/X'>", ("a", "attribute_equals", "/x", "href")),
        (True, "<img alt>", ("img", "attribute_equals", "", "alt")),
        (False, "<img>", ("img", "attribute_equals", "", "alt")),
        (True, "<svg viewBox='0  0 1 1'>", ("svg", "attribute_equals", "0 0 1 1", "viewBox")),
    ],
)
def test_a_check_reads_html_as_a_browser_does(expected, html, check):
    assert passes(html, *check) is expected


@pytest.mark.parametrize(
    ("html", "selector"),
    [
        ("<div>" * 5000, "div"),
        ("<div>" * 90, "p div div div div div div div"),
        ("<br>" * 2000, "p ~ br ~ br ~ br"),
        ("".join(f"<p><b a={number}>" for number in range(3000)), "b"),
        ("<p><a " + " ".join(f"a{number}" for number in range(400)) + ">" + "<p>x" * 2000, "a"),
        ("".join(f"<p><b a={number}><!-- </b> -->" for number in range(1500)), "b"),
        ("<p>" * 16_000, "p" + ":nth-last-of-type(n)" * 3),
        ("<p>" * 9_000 + "<div>" + "<br>" * 5_000, "div:nth-of-type(1) br"),
        (f"<div class='{'a ' * 12_000}'>" + "<br>" * 6_000, ".z br"),
        ("<p>" * 16_000, ",".join("p" * 140)),
        ("<div>" * 95 + "<br>" * 18_000, "a" + ">div" * 70 + " br"),
    ],
    ids=[
        "deep",
        "backtracking",
        "siblings",
        "reopened",
        "heavy",
        "closed in a comment",
        "positions",
        "ancestor",
        "classes",
        "list",
        "chain",
    ],
)
def test_a_page_that_would_stall_the_server_is_refused(html, selector):
    with pytest.raises(LessonError, match="too many nested elements"):
        passes(html, selector, "exists")


@pytest.mark.parametrize(
    "selector", ["main section ul li a", "h1 ~ section li", "section:has(a) li:not(.x) a", "ul li:nth-child(2) a[href]"]
)
def test_the_longest_ordinary_page_is_graded(selector):
    section = (
        "<section><h2>Part</h2><ul>"
        + "<li><a href='#'>A link</a> and some words about it.</li>" * 9
        + "</ul></section>"
    )
    assert passes(f"<main><h1>All</h1>{section * 90}</main>", selector, "text_nonempty")


def test_formatting_tags_that_are_closed_around_others_do_not_count_as_left_open():
    item = '<li><a href="/shop/item" class="card"><img src="a.png" alt="A"><b>New</b> <em>today</em></a></li>'
    assert passes(f"<ul>{item * 400}</ul>", "li a b", "text_equals", "New")
