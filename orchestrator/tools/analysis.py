"""What the city makes of an entity's tools: which are shop windows, which book, and which it must leave alone."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from lexicon.tools.arguments import Signature, read_signature
from lexicon.tools.classify import Verdict, is_action, judge
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words, name_parts
from orchestrator.client import EntityTool
from orchestrator.records.entity import Entity

_WORDS_READ = 2000


class ToolAnalysis:
    """One tool, examined once."""

    def __init__(self, tool: EntityTool, vocabulary: Vocabulary) -> None:
        # The tool itself is not kept, so that its study ends when the client forgets it.
        self.name, self.vocabulary = tool.name, vocabulary
        self._description, self._schema = tool.description[:_WORDS_READ], tool.input_schema
        self.verdict = classify_tool(tool)
        self.books = not self.verdict.storefront and is_action(tool.name, tool.annotations)

    @cached_property
    def signature(self) -> Signature:
        return read_signature(self._schema, self.vocabulary, self.name)

    @cached_property
    def words(self) -> frozenset[str]:
        own = content_words(" ".join([*name_parts(self.name), self._description]))
        return frozenset(own).union(self.signature.enum_words)


_analyses: WeakKeyDictionary[EntityTool, ToolAnalysis] = WeakKeyDictionary()
_verdicts: WeakKeyDictionary[EntityTool, Verdict] = WeakKeyDictionary()


def classify_tool(tool: EntityTool) -> Verdict:
    """Apart from its study, because it needs no vocabulary: a forwarded call then loads none."""
    if (known := _verdicts.get(tool)) is None:
        known = _verdicts[tool] = judge(tool.name, tool.input_schema, tool.annotations)
    return known


def analyze_tool(tool: EntityTool, vocabulary: Vocabulary) -> ToolAnalysis:
    known = _analyses.get(tool)
    if known is None or known.vocabulary is not vocabulary:
        known = _analyses[tool] = ToolAnalysis(tool, vocabulary)
    return known


def digests_of(tools: Iterable[EntityTool]) -> dict[str, str]:
    """As an entity's `approvedTools` holds them."""
    return {tool.name: tool.digest for tool in tools}


def is_held(entity: Entity, tool: EntityTool) -> bool:
    """A pinned entity's new or changed tool is not called until the keeper approves it."""
    return entity.pinned and (entity.approved_tools or {}).get(tool.name) != tool.digest


@dataclass(frozen=True, slots=True)
class Drift:
    added: list[str]
    removed: list[str]
    changed: list[str]


def drift_of(entity: Entity, tools: tuple[EntityTool, ...]) -> Drift:
    """From what was approved. An entity that the keeper registered directly has nothing to drift from."""
    live = digests_of(tools)
    approved = live if entity.approved_tools is None and not entity.pinned else entity.approved_tools or {}
    return Drift(
        added=[name for name in live if name not in approved],
        removed=[name for name in approved if name not in live],
        changed=[name for name in live if approved.get(name, live[name]) != live[name]],
    )
