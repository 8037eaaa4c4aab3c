"""Checks on a learner's HTML, read as a browser would read it and never run.

Parsing and matching happen in C, where no deadline can stop them, and both can blow up on a few kilobytes of text.
So their worst case is estimated first, and a page that is far beyond any exercise is refused.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tutor.lessons.attempts import CheckResult
from tutor.lessons.blocks import Check
from tutor.lessons.errors import LessonError

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_COPIED = 2_000_000
MAX_DEPTH = 100
MAX_ELEMENTS = 20_000
MAX_STEPS = 100_000_000

_REST_OF_TAG = r"""(?=[\s/>])(?:\s*+[\w:-]++(?:\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++))?)*+\s*+/?>"""
# Only these surely leave a closing tag its meaning, unlike a comment, a table or a textarea.
_INNER_TAG = rf"</?(?!(?P=name)\b)(?:a|b|br|code|em|i|img|small|span|strong|sub|sup|u){_REST_OF_TAG}"
_FORMATTING_TAG = re.compile(
    rf"""<(?P<name>a|b|big|code|em|font|i|nobr|s|small|strike|strong|tt|u)(?=[\s/>])
    (?:(?P<attributes>{_REST_OF_TAG})
       (?:(?=[^<]*+(?:{_INNER_TAG}[^<]*+){{0,12}}+(?P<closed></(?P=name)>)))?
    )?""",
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_DESCENDANT = re.compile(r"(?<=[^\s>+~,(])\s+(?=[^\s>+~,)])")
_SIDEWAYS = re.compile(r"~(?!=)|:has\(|\sof\s", re.IGNORECASE)


def selector_parses(selector: str) -> bool:
    from selectolax.lexbor import SelectolaxError

    try:
        _parse("").css(selector)
    except SelectolaxError:
        return False
    return True


def run_checks(checks: Sequence[Check], html: str) -> list[CheckResult]:
    if _copied(html) > MAX_COPIED:
        raise _too_tangled()
    page = _parse(html)
    elements, depth = _measure(page)
    if sum(_steps(check.selector, elements, depth) for check in checks) > MAX_STEPS:
        raise _too_tangled()
    return [
        CheckResult(label=check.label, passed=any(_satisfies(element, check) for element in page.css(check.selector)))
        for check in checks
    ]


def _parse(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    # Without a doctype, classes and ids would match in any case.
    return LexborHTMLParser("<!doctype html>" + html.removeprefix("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)


def _satisfies(element: "LexborNode", check: Check) -> bool:
    expected = _collapsed(check.value or "")
    match check.kind:
        case "exists":
            return True
        case "text_nonempty":
            return bool(element.text().strip())
        case "text_includes":
            return expected in _collapsed(element.text())
        case "text_equals":
            return expected == _collapsed(element.text())
        case "attribute_equals":
            wanted = (check.attribute or "").strip().lower()
            attributes = element.attributes.items()
            return any(name.lower() == wanted and _collapsed(value or "") == expected for name, value in attributes)


def _collapsed(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _copied(html: str) -> int:
    """The parser copies a formatting tag that was left open, attributes and all, into every later block."""
    left_open = sum(
        (tag.end() if tag["attributes"] else len(html)) - tag.start()  # A malformed one may run to the end.
        for tag in _FORMATTING_TAG.finditer(html)
        if not tag["closed"]
    )
    return left_open * html.count("<")


def _measure(page: "LexborHTMLParser") -> tuple[int, int]:
    """How many elements the page has, and how deep they go."""
    elements = depth = 0
    level = [page.root] if page.root else []
    while level:
        elements, depth = elements + len(level), depth + 1
        if depth > MAX_DEPTH or elements > MAX_ELEMENTS:
            raise _too_tangled()
        level = [child for parent in level for child in parent.iter()]
    return elements, depth


def _steps(selectors: str, elements: int, depth: int) -> int:
    """From each element, a combinator may try every ancestor, and a sideways one every other element."""
    bare = re.sub(r"\\.", "x", selectors, flags=re.DOTALL)
    bare = re.sub(r'"[^"]*"|\'[^\']*\'|/\*.*?\*/', "", bare, flags=re.DOTALL)
    steps = 0
    for selector in [bare] if "(" in bare else bare.split(","):
        upwards = min(len(_DESCENDANT.findall(selector)), depth // 2)
        sideways = min(len(_SIDEWAYS.findall(selector)), elements // 2)
        steps += elements * math.comb(depth, upwards) * math.comb(elements, sideways)
    return steps


def _too_tangled() -> LessonError:
    return LessonError(
        "too_large",
        "This page has too many nested elements to check. Close the open tags, or send only what the task asks for.",
    )
