"""One tool of one entity, ready to be filled in for a request."""

import uuid
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

from lexicon.sentences.request import Fact, Part, Request
from lexicon.tools.arguments import Binding, FillOptions, Parameter, Signature, fill_arguments
from lexicon.tools.arguments.binding import NoValue
from lexicon.tools.arguments.facts import fit_fact
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.booking.fields import is_id, last_key
from orchestrator.booking.words import is_listed, name_words
from orchestrator.city import Locale
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.analysis import analyze_tool

Values = Mapping[str, object]
"""Values for a tool's parameters, by dotted path."""


@dataclass(frozen=True, slots=True)
class ToolForm:
    entity: Entity
    tool: EntityTool
    signature: Signature

    @classmethod
    def of(cls, entity: Entity, tool: EntityTool, vocabulary: Vocabulary) -> Self:
        return cls(entity, tool, analyze_tool(tool, vocabulary).signature)

    @property
    def parameters(self) -> list[Parameter]:
        """The parameters that neither a hint nor an idempotency key fills."""
        hinted = self.entity.hints_for(self.tool.name).arguments
        return [
            each for each in self.signature.parameters if not _is_hinted(each, hinted) and not _is_idempotency_key(each)
        ]

    @property
    def ids(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if takes_id(parameter)]

    def fill(
        self, request: Request, part: Part | None, values: Values, locale: Locale, *, personal: bool
    ) -> tuple[Binding, ...]:
        """Fills the tool from its hints, these values and the request, in that order of precedence."""
        hints = self.entity.hints_for(self.tool.name)
        keys = {
            each.name: str(uuid.uuid4()) for each in self.signature.parameters if personal and _is_idempotency_key(each)
        }
        options = FillOptions(
            currency=locale.currency,
            timezone=locale.timezone,
            fixed={**values, **keys, **hints.arguments},
            personal=personal,
            price_in_cents=hints.price_in == "cents",
        )
        return fill_arguments(self.signature, request, part, options)

    def with_customer_name(self, parameter: Parameter) -> Self:
        """Returns the form with this parameter read as the name of the person who books."""
        parameters = tuple(
            replace(each, concept="customer_name") if each is parameter else each for each in self.signature.parameters
        )
        return replace(self, signature=replace(self.signature, parameters=parameters))


def takes_id(parameter: Parameter) -> bool:
    is_plain = parameter.concept not in ("flag", "people", "date", "time") and not parameter.is_personal
    return parameter.concept == "id" or (is_plain and is_id(parameter.name))


def first_fitted(candidates: Iterable[object], parameter: Parameter) -> object | None:
    """Returns the first candidate that the parameter takes, in the form that it takes, such as "31" as 31."""
    for candidate in candidates:
        with suppress(NoValue):
            return fit_fact(Fact(parameter.name, candidate), parameter)
    return None


def _is_idempotency_key(parameter: Parameter) -> bool:
    return is_listed(name_words(last_key(parameter.name)), "idempotency keys")


def _is_hinted(parameter: Parameter, hinted: Mapping[str, object]) -> bool:
    value: object = hinted
    for key in parameter.path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value is not None or parameter.name in hinted
