"""Sums up an entity's tools in the few words that are enough to choose the entity by."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from lexicon.tools.effect import Effect
from lexicon.tools.offer import tool_subject
from lexicon.tools.tool_text import MAX_DESCRIPTION_LENGTH, read_tool_text
from lexicon.words.normalize import content_words, name_parts
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity
from orchestrator.tools.policies import classify_tool

MAX_FIELD_LENGTH = 3000
_MAX_CHOICES = 200


class ToolSummary(NamedTuple):
    route: str
    """A hash of how the entity was reached. A summary made through another address is not used."""
    subjects: str
    """What its storefronts and booking tools are about. It is empty if it has none."""
    details: str
    """The other words of those tools' descriptions, and their parameters' choices."""
    other_tools: str
    """The words of the remaining tools, which only `find_tools` looks at."""

    def shortened(self, length: int) -> "ToolSummary":
        """Returns the summary in at most so many bytes. The subjects get the room first."""
        subjects = self.subjects.encode()[: length // 2]
        other_tools = self.other_tools.encode()[: length // 6]
        details = self.details.encode()[: length - len(subjects) - len(other_tools)]
        return ToolSummary(self.route, *(text.decode(errors="ignore") for text in (subjects, details, other_tools)))


def summarize(entity: Entity, tools: Sequence[EntityTool]) -> ToolSummary:
    offered = [tool for tool in tools if _serves_visitors(entity, tool)]
    others = [tool for tool in tools if not _serves_visitors(entity, tool)]
    subjects = (tool_subject(read_tool_text(tool.name, tool.description)) for tool in offered)
    details = (word for tool in offered for word in detail_words(tool))
    other_tools = (word for read in (_name_words, detail_words) for tool in others for word in read(tool))
    return ToolSummary(route_of(entity), _joined(subjects, ". "), _joined(details, " "), _joined(other_tools, " "))


def detail_words(tool: EntityTool) -> list[str]:
    """Returns the keys of the words in a tool's description and in its parameters' choices."""
    choices = " ".join(islice(_choices(tool.input_schema), _MAX_CHOICES))
    return content_words(f"{tool.description[:MAX_DESCRIPTION_LENGTH]} {choices[:MAX_FIELD_LENGTH]}")


def route_of(entity: Entity) -> str:
    route = [entity.transport, entity.endpoint, entity.command, entity.args, entity.credentials]
    return hashlib.sha256(json.dumps(route, sort_keys=True).encode()).hexdigest()[:12]


def _name_words(tool: EntityTool) -> list[str]:
    return content_words(" ".join(name_parts(tool.name)))


def _serves_visitors(entity: Entity, tool: EntityTool) -> bool:
    classification = classify_tool(entity, tool)
    return classification.storefront or classification.effect is Effect.BOOKS


def _choices(node: object) -> Iterator[str]:
    """Yields the text values of every enum in a schema. The client has already bounded its depth."""
    if isinstance(node, dict):
        if isinstance(node.get("enum"), list):
            yield from (value for value in node["enum"] if isinstance(value, str))
        for child in node.values():
            yield from _choices(child)
    elif isinstance(node, list):
        for child in node:
            yield from _choices(child)


def _joined(words: Iterable[str], separator: str) -> str:
    return separator.join(dict.fromkeys(words))[:MAX_FIELD_LENGTH]
