"""Reads an expression as it is written on paper: `2x cos(x²)`, `sin 2x`, `|x - 1|`, `\\frac{1}{x}`.

sum      = product (("+" | "-") product)*
product  = signed (("*" | "/") signed | power)*
signed   = ("+" | "-")* power
power    = atom "!"* ("^" signed)?
atom     = number | symbol | "(" sum ")" | "|" sum "|" | function argument
"""

from tutor.lessons.maths.tokens import UnreadableMaths, normalize, spellings, tokenize
from tutor.lessons.maths.tree import FUNCTIONS, Expression, Number, Symbol, operation

MAX_DEPTH = 40

_MINUS_ONE = operation("negate", Number("1"))
_END = ""


def parse_expression(text: str) -> Expression:
    """Raises `UnreadableMaths`, with a message that says what to change."""
    parser = _Parser(tokenize(normalize(text)))
    expression = parser.sum()
    parser.expect(_END)
    return expression


def _is_number(token: str) -> bool:
    return token.isascii() and token[-1:].isdigit()


def _is_symbol(token: str) -> bool:
    return token in spellings()["greek_letters"] or (len(token) == 1 and token.isascii() and token.isalpha())


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._remaining = [_END, *reversed(tokens)]
        self._previous = _END
        self._depth = 0
        self._open_bars = 0

    @property
    def _next(self) -> str:
        return self._remaining[-1]

    def _take(self) -> str:
        self._previous = self._remaining.pop()
        return self._previous

    def _skip(self, token: str) -> bool:
        found = self._next == token
        if found:
            self._take()
        return found

    def expect(self, token: str) -> None:
        if self._next == _END and token != _END:
            raise UnreadableMaths("unclosed", f"A closing {token} is missing.", token)
        if not self._skip(token):
            raise self._unexpected()

    def _unexpected(self) -> UnreadableMaths:
        if self._next == _END:
            return UnreadableMaths("unfinished", "The expression is not finished.")
        message = f"The expression cannot be read at “{self._next}”. Is a sign missing, as in 2*x, x^2 or x_1?"
        return UnreadableMaths("unexpected", message, self._next)

    def sum(self) -> Expression:
        left = self._product()
        while self._next in ("+", "-"):
            left = operation(self._take(), left, self._product())
        return left

    def _product(self) -> Expression:
        left = self._signed()
        while True:
            if self._next in ("*", "/"):
                left = operation(self._take(), left, self._signed())
            elif self._starts_a_factor():
                left = operation("*", left, self._power())
            else:
                return left

    def _starts_a_factor(self) -> bool:
        """Says whether an unwritten product follows. `cos(x)2` is one, but `x2` and `2 3` are usually slips."""
        if _is_number(self._next):
            return self._previous == ")"
        if self._next == "|":
            return not self._open_bars
        return self._next in ("(", "frac") or self._next in FUNCTIONS or _is_symbol(self._next)

    def _signed(self) -> Expression:
        negative = False
        while self._next in ("+", "-"):
            negative ^= self._take() == "-"
        value = self._power()
        return operation("negate", value) if negative else value

    def _power(self) -> Expression:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise UnreadableMaths("too_long", f"An expression is nested up to {MAX_DEPTH} levels deep.")
        value = self._atom()
        if self._skip("!"):
            value = operation("!", value)
        if self._skip("^"):
            value = operation("^", value, self._signed())
        self._depth -= 1
        return value

    def _atom(self) -> Expression:
        if _is_number(self._next):
            return Number(self._take())
        if _is_symbol(self._next):
            return self._symbol()
        if self._next in FUNCTIONS:
            return self._function()
        if self._skip("frac"):
            return operation("/", self._bracketed(), self._bracketed())
        if self._skip("|"):
            self._open_bars += 1
            inner = self.sum()
            self._open_bars -= 1
            self.expect("|")
            return operation("abs", inner)
        return self._bracketed()

    def _bracketed(self) -> Expression:
        if not self._skip("("):
            raise self._unexpected()
        inner = self.sum()
        self.expect(")")
        return inner

    def _symbol(self) -> Symbol:
        name = self._take()
        return Symbol(f"{name}_{self._subscript()}" if self._skip("_") else name)

    def _subscript(self) -> str:
        bracketed = self._skip("(")
        if not (_is_number(self._next) or _is_symbol(self._next)):
            raise self._unexpected()
        subscript = self._take()
        if bracketed:
            self.expect(")")
        return subscript

    def _subscript_value(self) -> Expression:
        subscript = self._subscript()
        return Number(subscript) if _is_number(subscript) else Symbol(subscript)

    def _function(self) -> Expression:
        name = self._take()
        if name == "sqrt" and self._skip("_"):
            exponent_of_root = operation("/", Number("1"), self._subscript_value())
            return operation("^", self._atom(), exponent_of_root)
        base = self._log_base() if name == "log" else None
        exponent = self._function_exponent() if self._skip("^") else None
        if exponent == _MINUS_ONE and f"arc{name}" in FUNCTIONS:
            name, exponent = f"arc{name}", None
        argument = self._bracketed() if self._next == "(" else self._bare_argument(name)
        value = operation("log_base", argument, base) if base else operation(name, argument)
        return operation("^", value, exponent) if exponent else value

    def _log_base(self) -> Expression | None:
        """Reads the base of `log_2 x` or of `log10(x)`."""
        if self._skip("_"):
            return self._subscript_value()
        if _is_number(self._next) and self._remaining[-2] == "(":
            return Number(self._take())
        return None

    def _function_exponent(self) -> Expression:
        """Reads the 2 of `sin^2 x`."""
        negative = self._skip("-")
        exponent = Number(self._take()) if _is_number(self._next) else self._bracketed()
        return operation("negate", exponent) if negative else exponent

    def _bare_argument(self, function: str) -> Expression:
        """`sin 2x cos x` is sin(2x)·cos(x), while a root sign takes one factor: `√2x` is (√2)·x."""
        argument = self._signed()
        while function not in ("sqrt", "cbrt") and _is_symbol(self._next):
            argument = operation("*", argument, self._power())
        return argument
