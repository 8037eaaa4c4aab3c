"""What the city makes of an entity's tools: which are shop windows, which book, and which it must leave alone."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from lexicon.tools.arguments import Signature, read_signature
from lexicon.tools.classify import classify
from lexicon.tools.effect import Effect
from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words, name_parts
from orchestrator.client import EntityTool
from orchestrator.tools.pinning import Drift, digests_of, drift_of, is_held

__all__ = ["Drift", "ToolAnalysis", "analyze_tool", "classify_tool", "digests_of", "drift_of", "is_held"]

_WORDS_READ = 2000


@dataclass(frozen=True, slots=True)
class Verdict:
    storefront: bool
    reason: str
    books: bool


class ToolAnalysis:
    """One tool, examined once."""

    def __init__(self, tool: EntityTool, vocabulary: Vocabulary) -> None:
        # The tool itself is not kept, so that its study ends when the client forgets it.
        self.name, self.vocabulary = tool.name, vocabulary
        self._description, self._schema = tool.description[:_WORDS_READ], tool.input_schema
        self.verdict = classify_tool(tool)
        self.books = self.verdict.books

    @cached_property
    def signature(self) -> Signature:
        return read_signature(self._schema, self.vocabulary, self.name, self._description)

    @cached_property
    def words(self) -> frozenset[str]:
        own = content_words(" ".join([*name_parts(self.name), self._description]))
        return frozenset(own).union(self.signature.enum_words)


_analyses: WeakKeyDictionary[EntityTool, ToolAnalysis] = WeakKeyDictionary()
_verdicts: WeakKeyDictionary[EntityTool, Verdict] = WeakKeyDictionary()


def classify_tool(tool: EntityTool) -> Verdict:
    """Apart from its study, because it needs no vocabulary: a forwarded call then loads none."""
    if (known := _verdicts.get(tool)) is None:
        read = classify(tool.name, tool.description, tool.input_schema, tool.annotations)
        reason = "it requires " + ", ".join(read.required[:8]) if read.storefront and read.required else read.reason
        known = _verdicts[tool] = Verdict(read.storefront and not read.required, reason, read.effect is Effect.BOOKS)
    return known


def analyze_tool(tool: EntityTool, vocabulary: Vocabulary) -> ToolAnalysis:
    known = _analyses.get(tool)
    if known is None or known.vocabulary is not vocabulary:
        known = _analyses[tool] = ToolAnalysis(tool, vocabulary)
    return known
