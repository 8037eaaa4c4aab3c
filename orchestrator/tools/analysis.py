"""Remembers the reading of each tool's parameters, for as long as the client remembers the tool."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from lexicon.tools.arguments import Signature, read_signature
from lexicon.vocabulary.vocabulary import Vocabulary
from orchestrator.client import EntityTool

_MAX_DESCRIPTION_LENGTH = 2000


@dataclass(frozen=True, slots=True)
class ToolAnalysis:
    """It must not refer to the tool, or the tool would never be forgotten."""

    signature: Signature
    vocabulary: Vocabulary


_analyses: WeakKeyDictionary[EntityTool, ToolAnalysis] = WeakKeyDictionary()


def analyze_tool(tool: EntityTool, vocabulary: Vocabulary) -> ToolAnalysis:
    known = _analyses.get(tool)
    if known is None or known.vocabulary is not vocabulary:
        signature = read_signature(tool.input_schema, vocabulary, tool.name, tool.description[:_MAX_DESCRIPTION_LENGTH])
        known = _analyses[tool] = ToolAnalysis(signature, vocabulary)
    return known


def is_analyzed(tool: EntityTool) -> bool:
    return tool in _analyses
