"""Checks a learner's HTML, which is read as a browser would read it and is never run.

Parsing and matching happen in C, where no deadline can stop them, and both can blow up on a few kilobytes of text.
So their worst case is estimated first, and a page that is far beyond any exercise is refused.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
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
_STEPS_A_RESULT = 100
_TESTS_A_STEP = 4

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
_COMBINATOR = re.compile(r"[\s>+~]|:has\(", re.IGNORECASE)
_SIMPLE_SELECTOR = re.compile(r"[\w*-]+")
_POSITION = re.compile(r":(?:nth|first|last|only|empty|blank)", re.IGNORECASE)
_ATTRIBUTE_TEST = re.compile(r"[.#\[]|:(?!nth|first|last|only|not|is|where|has)", re.IGNORECASE)

# The parser's own :lexbor-contains() is no CSS, and an escape in a pseudo-class's name would hide it from the estimate.
_HIDDEN_COST = re.compile(r":lexbor|(?<!\\):[\w-]*\\", re.IGNORECASE)


@dataclass
class _PageSize:
    elements: int = 0
    depth: int = 0
    most_siblings: int = 0
    sibling_pairs: int = 0
    attribute_characters: int = 0
    longest_attributes: int = 0
    longest_parent_attributes: int = 0


def selector_parses(selector: str) -> bool:
    from selectolax.lexbor import SelectolaxError

    if _HIDDEN_COST.search(selector):
        return False
    try:
        _parse("").css(selector)
    except SelectolaxError:
        return False
    return True


def run_checks(checks: Sequence[Check], html: str) -> list[CheckResult]:
    if _copied_characters(html) > MAX_COPIED:
        raise _too_complex()
    page = _parse(html)
    size = _measure(page)
    if sum(_steps(check.selector, size) for check in checks) > MAX_STEPS:
        raise _too_complex()
    text_of = cache(lambda element: _collapsed(element.text()))
    return [CheckResult(label=check.label, passed=_holds(check, page.css(check.selector), text_of)) for check in checks]


def _parse(html: str) -> "LexborHTMLParser":
    from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser

    # Without a doctype, classes and ids would match in any case.
    return LexborHTMLParser("<!doctype html>" + html.removeprefix("\ufeff"), options=LexborDocumentOptions.WO_EVENTS)


def _holds(check: Check, elements: list["LexborNode"], text_of: Callable[["LexborNode"], str]) -> bool:
    expected = _collapsed(check.value or "")
    match check.kind:
        case "exists":
            return bool(elements)
        case "text_nonempty":
            return any(map(text_of, elements))
        case "text_includes":
            return any(expected in text_of(element) for element in elements)
        case "text_equals":
            return expected in map(text_of, elements)
        case "attribute_equals":
            wanted = (check.attribute or "").strip().lower()
            attributes = (attribute for element in elements for attribute in element.attributes.items())
            return any(name.lower() == wanted and _collapsed(value or "") == expected for name, value in attributes)


def _collapsed(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _copied_characters(html: str) -> int:
    """Estimates the parser's work in copying each unclosed formatting tag into every later block."""
    left_open = sum(
        (tag.end() if tag["attributes"] else len(html)) - tag.start()  # A malformed one may run to the end.
        for tag in _FORMATTING_TAG.finditer(html)
        if not tag["closed"]
    )
    return left_open * html.count("<")


def _measure(page: "LexborHTMLParser") -> _PageSize:
    size = _PageSize()
    level = [page.root] if page.root else []
    while level:
        size.elements += len(level)
        size.depth += 1
        if size.depth > MAX_DEPTH or size.elements > MAX_ELEMENTS:
            raise _too_complex()
        next_level = []
        for element in level:
            nodes = list(element.iter(include_text=True))
            children = [node for node in nodes if node.is_element_node]
            attributes = sum(len(name) + len(value or "") for name, value in element.attributes.items())
            size.sibling_pairs += len(children) * len(nodes)
            size.most_siblings = max(size.most_siblings, len(nodes))
            size.attribute_characters += attributes
            size.longest_attributes = max(size.longest_attributes, attributes)
            if children:
                size.longest_parent_attributes = max(size.longest_parent_attributes, attributes)
            next_level += children
        level = next_level
    return size


def _steps(selectors: str, size: _PageSize) -> int:
    """Estimates the worst case of matching a list of selectors."""
    bare = re.sub(r"\\.", "x", selectors, flags=re.DOTALL)
    bare = re.sub(r'"[^"]*"|\'[^\']*\'|/\*.*?\*/', "", bare, flags=re.DOTALL)
    results = size.elements * (bare.count(",") + 1) * _STEPS_A_RESULT
    return results + sum(_selector_steps(selector, size) for selector in ([bare] if "(" in bare else bare.split(",")))


def _selector_steps(selector: str, size: _PageSize) -> int:
    """From each element, a descendant combinator may try every ancestor, and a sideways one every other element.

    At each try, a position such as :nth-child counts the siblings, and a class or attribute test reads the attributes.
    """
    upwards = min(len(_DESCENDANT.findall(selector)), size.depth // 2)
    sideways = min(len(_SIDEWAYS.findall(selector)), size.elements // 2)
    paths = math.comb(size.depth, upwards) * math.comb(size.elements, sideways)
    longest_compound = max(len(_SIMPLE_SELECTOR.findall(part)) for part in re.split(r"[\s>+~]", selector))
    steps_a_try = math.ceil(longest_compound / _TESTS_A_STEP) + sum(map(selector.count, ",+>"))
    positions = len(_POSITION.findall(selector))
    attribute_tests = len(_ATTRIBUTE_TEST.findall(selector))
    steps = positions * size.sibling_pairs + attribute_tests * size.attribute_characters
    steps += size.elements * paths * steps_a_try
    if _COMBINATOR.search(selector.strip()):
        longest = size.longest_attributes if re.search("[+~]", selector) else size.longest_parent_attributes
        steps += size.elements * paths * (positions * size.most_siblings + attribute_tests * longest // _TESTS_A_STEP)
    return steps


def _too_complex() -> LessonError:
    return LessonError(
        "too_large",
        "This page has too many nested elements or siblings to check. "
        "Close the open tags, or send only what the task asks for.",
    )
