"""Looks for a request's words in an entity's or an item's words."""

from collections.abc import Iterable, Set

from lexicon.vocabulary.vocabulary import Vocabulary
from lexicon.words.normalize import content_words


class WordMatcher:
    """A word is found in any of its forms: plural, other gender, or the other language."""

    def __init__(self, texts: Iterable[str], vocabulary: Vocabulary) -> None:
        self._forms = [
            [frozenset(form) for form in map(content_words, vocabulary.variants(word)) if form]
            for word in dict.fromkeys(content_words(" ".join(texts)))
        ]

    def __len__(self) -> int:
        return len(self._forms)

    def count_matches(self, words: Set[str]) -> int:
        return sum(any(form <= words for form in forms) for forms in self._forms)
