"""Writes an expression out again, so that the learner sees how it was read."""

from tutor.lessons.maths.tokens import spellings
from tutor.lessons.maths.tree import Expression, Number, Operation, Symbol

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_PRECEDENCE = {"+": _SUM, "-": _SUM, "negate": _SUM, "*": _PRODUCT, "/": _PRODUCT, "^": _POWER, "!": _POWER}
# The least precedence that each operand may have without brackets.
_OPERANDS = {
    "+": (_SUM, _PRODUCT),
    "-": (_SUM, _PRODUCT),
    "negate": (_PRODUCT,),
    "*": (_PRODUCT, _PRODUCT),
    "/": (_PRODUCT, _POWER),
    "^": (_ATOM, _ATOM),
    "!": (_ATOM,),
}
_TEXT = {
    "+": "{} + {}",
    "-": "{} - {}",
    "negate": "-{}",
    "*": "{}·{}",
    "/": "{}/{}",
    "^": "{}^{}",
    "!": "{}!",
    "log_base": "log_{1}({0})",
}
_LATEX = _TEXT | {
    "*": r"{} \cdot {}",
    "/": r"\frac{{{}}}{{{}}}",
    "^": "{{{}}}^{{{}}}",
    "log_base": r"\log_{{{1}}}\left({0}\right)",
    "abs": r"\left|{}\right|",
    "sqrt": r"\sqrt{{{}}}",
    "cbrt": r"\sqrt[3]{{{}}}",
}
_LATEX_OPERANDS = _OPERANDS | {"/": (_SUM, _SUM), "^": (_ATOM, _SUM)}


def to_text(expression: Expression) -> str:
    if isinstance(expression, Number):
        return expression.digits
    if isinstance(expression, Symbol):
        return expression.name
    operands = [
        f"({to_text(operand)})" if bracketed else to_text(operand)
        for operand, bracketed in _with_brackets(expression, _OPERANDS)
    ]
    return _TEXT.get(expression.name, expression.name + "({})").format(*operands)


def to_latex(expression: Expression) -> str:
    if isinstance(expression, Number):
        digits, _, exponent = expression.digits.lower().partition("e")
        return rf"{digits} \times 10^{{{exponent}}}" if exponent else digits
    if isinstance(expression, Symbol):
        name, _, subscript = expression.name.partition("_")
        letter = f"\\{name}" if name in spellings()["greek_letters"] else name
        return f"{letter}_{{{subscript}}}" if subscript else letter
    operands = [
        rf"\left({to_latex(operand)}\right)" if bracketed else to_latex(operand)
        for operand, bracketed in _with_brackets(expression, _LATEX_OPERANDS)
    ]
    if expression.name in _LATEX:
        return _LATEX[expression.name].format(*operands)
    return rf"\operatorname{{{expression.name}}}\left({operands[0]}\right)"


def _with_brackets(expression: Operation, needs: dict[str, tuple[int, ...]]) -> list[tuple[Expression, bool]]:
    least = needs.get(expression.name, (_SUM,) * len(expression.operands))
    return [(operand, _precedence(operand) < need) for operand, need in zip(expression.operands, least, strict=True)]


def _precedence(expression: Expression) -> int:
    return _PRECEDENCE.get(expression.name, _ATOM) if isinstance(expression, Operation) else _ATOM
