"""Chooses, among an entity's storefronts, those that fit a request."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from lexicon.sentences.request import Part, Request
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.policies import may_call_unasked


class ToolFit(NamedTuple):
    filled: int
    """How many arguments the sentence and the facts give a value to."""
    missing: int
    """How many required arguments have no value."""


def select_tools(
    entity: Entity,
    tools: Sequence[EntityTool],
    request: Request,
    part: Part | None,
    vocabulary: Vocabulary,
    fit: Callable[[EntityTool], ToolFit],
) -> list[EntityTool]:
    """Returns the storefronts to plan for one part of the request. Those that lack a value will wait."""
    storefronts = [tool for tool in tools if may_call_unasked(entity, tool)]
    return [tool for tool in storefronts if not fit(tool).missing] or storefronts
