"""Finds listed phrases in a run of words, in time linear in the run: no phrase is longer than a few words."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
Phrase = tuple[str, ...]


class PhraseBook(Generic[T]):
    """Phrases and what each of them means, which may be several things."""

    def __init__(self) -> None:
        self._meanings: dict[Phrase, tuple[T, ...]] = {}
        self.words: set[str] = set()
        """Of all its phrases."""

    def meanings(self, phrase: Phrase) -> tuple[T, ...]:
        return self._meanings.get(phrase, ())

    def add(self, phrase: Phrase, meaning: T) -> None:
        self.words.update(phrase)
        # Each beginning of a phrase is listed too, so that a search stops at the first word that leads nowhere.
        for length in range(1, len(phrase)):
            self._meanings.setdefault(phrase[:length], ())
        known = self._meanings.get(phrase, ())
        if meaning not in known:
            self._meanings[phrase] = (*known, meaning)

    def copy(self) -> "PhraseBook[T]":
        book = PhraseBook[T]()
        book._meanings, book.words = dict(self._meanings), set(self.words)
        return book

    def override(self, other: "PhraseBook[T]") -> None:
        """Gives the other book's phrases its meanings alone."""
        self.words |= other.words
        for phrase, meanings in other._meanings.items():
            self._meanings[phrase] = meanings or self._meanings.get(phrase, ())

    def starting_at(self, words: Sequence[str], start: int) -> Iterator[tuple[int, tuple[T, ...]]]:
        """Yields the end and the meanings of each phrase that starts here, shortest first."""
        for end in range(start + 1, len(words) + 1):
            meanings = self._meanings.get(tuple(words[start:end]))
            if meanings is None:
                return
            if meanings:
                yield end, meanings

    def scan(self, words: Sequence[str]) -> Iterator[tuple[int, int, tuple[T, ...]]]:
        """Yields each phrase's start, end and meanings, from left to right. The longest wins; none overlap."""
        start = 0
        while start < len(words):
            found = list(self.starting_at(words, start)) if (words[start],) in self._meanings else None
            if found:
                yield start, *found[-1]
            start = found[-1][0] if found else start + 1
