"""Finds the proper names in a sentence, and by the words around each, what it may be the name of."""

from collections.abc import Collection, Iterator, Sequence

from lexicon.sentences.clauses import preamble_end
from lexicon.sentences.request import Detail
from lexicon.sentences.sentence import Sentence
from lexicon.vocabulary.topics import Term, group, is_listed, topics_in

Span = tuple[int, int]

_MAX_NAME_LENGTH = 8
_MAX_UNCAPITALISED_NAME_LENGTH = 3
_BEFORE_A_THING = ("artist", "actor", "director", "author", "team", "brand")
_WITH_NO_CUE = ("title", "artist")


def read_names(
    sentence: Sentence, terms: Sequence[Term], hidden: Collection[int], *, has_subject: bool
) -> list[Detail]:
    """Returns the names outside the `hidden` tokens. With no known subject, one after "for" or "of" may be a place."""
    finder = _NameFinder(sentence, terms, hidden)
    names = [name for place in sentence.marks("place") for name in _as_an_end(sentence, place.start, place.end)]
    for start, end in finder.spans():
        roles = finder.roles(start, end)
        if finder.may_be_a_place(start, end, has_subject=has_subject):
            roles = (*roles, "place")
        words = tuple(token.word for token in sentence.tokens[start:end])
        names.append(Detail("name", sentence.spelling(start, end), roles, words))
    return [*names, *finder.objects()]


def _as_an_end(sentence: Sentence, start: int, end: int) -> list[Detail]:
    """Returns an area as the end of a journey that the word before it makes it: "a parcel to Manaus"."""
    for role, cue in (("origin", "out_of"), ("destination", "towards")):
        if sentence.before(start, cue, over="the") and not sentence.before(start, "in", "in_the"):
            return [Detail("name", sentence.spelling(start, end), (role,))]
    return []


class _NameFinder:
    def __init__(self, sentence: Sentence, terms: Sequence[Term], hidden: Collection[int]) -> None:
        self._sentence, self._hidden = sentence, hidden
        nouns = [term for term in terms if not term.topics.isdisjoint(group("things", "roles"))]
        self._noun_at = {term.start: term for term in nouns}
        self._noun_before = {term.end: term for term in nouns}
        self._listed = {at for term in terms if is_listed(term.topics) for at in range(term.start, term.end)}
        self._phrases = {(term.start, term.end) for term in terms}
        words = [token.text for token in sentence.tokens if token.is_word]
        # Capitals say nothing where nearly every word has one.
        self._has_telling_capitals = len(words) < 5 or 5 * sum(word[0].isupper() for word in words) < 4 * len(words)

    def spans(self) -> Iterator[Span]:
        start = 0
        while start < len(self._sentence):
            end = self._quoted_end(start) or self._capitalised_end(start) or self._introduced_end(start)
            if end:
                yield start, end
            start = end or start + 1

    def objects(self) -> Iterator[Detail]:
        """Yields the lower-case words that say what another is of: "the meaning of ennui", "preço do cimento"."""
        sentence = self._sentence
        for link in sentence.find("of|for the?"):
            owner = topics_in(sentence.keys[link.start - 1]) if link.start else frozenset()
            end = link.end
            while end < link.end + _MAX_UNCAPITALISED_NAME_LENGTH and self._is_unlisted(end):
                end += 1
            if owner and end > link.end and not self._is_capitalised(link.end):
                words = tuple(token.word for token in sentence.tokens[link.end : end])
                yield Detail("name", sentence.spelling(link.end, end), ("required title",), words, follows=owner)

    def roles(self, start: int, end: int) -> tuple[str, ...]:
        """Returns the topics of the parameters that the name may fill, likeliest first."""
        sentence = self._sentence
        lead = start - 1 if sentence.before(start, "opening_quote") else start
        cue = sentence.before(lead, "names", over="the")
        if sentence.holds(start, end, "versus"):
            return "title", "team", "artist"
        is_addressed = cue and cue.value == "destination" and sentence.before(cue.start, "addressing")
        if is_addressed or sentence.before(lead, "near", over="the"):  # "talk to John", "near Pike Place"
            return ()
        if sentence.at(start, "honorific"):
            return "doctor", "dentist", "therapist", "professional"
        if sentence.at(end, "acts"):
            return ("actor",)
        own_noun = self._noun_before.get(end)
        if own_noun and own_noun.start > start and own_noun.topics & {"venue", "airline", "hotel", "restaurant"}:
            return tuple(sorted(own_noun.topics))
        introduced = self._introducing_noun(lead)
        noun_after = self._noun_at.get(end)
        roles: list[str] = []
        if introduced and not (cue and cue.end == lead and not sentence.before(lead, "naming")):
            roles += [*sorted(introduced.topics), *(["title"] if introduced.topics & group("things") else [])]
        elif noun_after and noun_after.topics & group("roles") and "ticket" not in noun_after.topics:
            roles += sorted(noun_after.topics)
        elif noun_after and not (cue and sentence.before(lead, "names_surely")):
            roles += [*_BEFORE_A_THING, "title"]
        elif cue and not self._is_company(start, end):
            roles += cue.value.split()
        elif sentence.before(start, "my") or (sentence.before(start, "a") and sentence.at(end, "known")):
            # "My Toyota", "a Dell laptop"
            roles += ["brand", "required title"]
        # One capitalised word may be anything, such as whom the person greets.
        is_vouched_for = end > start + 1 or lead < start or sentence.before(lead, "liking", over="the")
        return tuple(roles) or (_WITH_NO_CUE if is_vouched_for else ("required title",))

    def may_be_a_place(self, start: int, end: int, *, has_subject: bool) -> bool:
        sentence = self._sentence
        if sentence.holds(start, end, "versus") or sentence.before(start - 1, "addressing"):
            return False
        is_of_the_weather = end in self._noun_at and "weather" in self._noun_at[end].topics
        if is_of_the_weather or sentence.keys[end : end + 1] == ["s"]:  # "the Oslo forecast", "Mill Valley's tides"
            return not has_subject
        if end in self._noun_before or end in self._noun_at or self._introducing_noun(start):
            return sentence.before(start, "towards", "out_of") is not None and end not in self._noun_before
        has_place_word = any(sentence.at(at, "place_word") for at in range(start, end))
        if sentence.before(start, "towards") or sentence.at(end, "surroundings"):
            return True
        if sentence.before(start, "from"):  # "My parents are visiting from Ohio"
            return not has_subject
        is_short = end - start <= 2 and sentence.tokens[start].text.istitle()
        is_likely = has_place_word or (is_short and not has_subject)
        return is_likely and bool(sentence.before(start, "for", "of", "at")) and sentence.keys[start - 1] != "by"

    def _is_company(self, start: int, end: int) -> bool:
        """Tells whom the person is with, said before anything is asked: "I'm out with Emma and we need a song"."""
        sentence = self._sentence
        return end == start + 1 and bool(sentence.before(start, "with")) and end <= preamble_end(sentence)

    def _introducing_noun(self, start: int) -> Term | None:
        """Returns the noun in "the album X" and "a band called X"."""
        link = self._sentence.before(start, "naming")
        return self._noun_before.get(start) or (self._noun_before.get(link.start) if link else None)

    def _quoted_end(self, start: int) -> int | None:
        sentence = self._sentence
        opening = sentence.before(start, "opening_quote")
        if not opening or start >= len(sentence) or sentence.tokens[start].start != sentence.tokens[start - 1].end:
            return None
        ends = range(start + 1, start + _MAX_NAME_LENGTH + 1)
        end = next((end for end in ends if sentence.at(end, "closing_quote")), None)
        return end if end and sentence.tokens[start].word.isalnum() and self._is_free(start) else None

    def _capitalised_end(self, start: int) -> int | None:
        sentence = self._sentence
        if not (self._has_telling_capitals and self._is_capitalised(start)) or self._follows_a_place(start):
            return None
        is_announced = sentence.is_content(start) and self._introducing_noun(start)
        opens_sentence = start == 0 or (sentence.before(start, "stop") and not is_announced)
        if opens_sentence and not (sentence.at(start, "name") and self._is_capitalised(start + 1)):
            return None
        if start in self._noun_at and not (
            sentence.before(start, "names", "opening_quote") or sentence.at(start, "honorific")
        ):  # "the Album Blue"
            return None
        end = self._run_end(start)
        telling = [at for at in range(start, end) if sentence.is_content(at)]
        is_introduced = sentence.before(start, "names_surely") or self._introducing_noun(start)
        is_cued = sentence.before(start, "names", over="the") and end not in self._noun_before
        has_own_word = any(at not in self._listed and sentence.at(at, "name") for at in telling)
        is_a_phrase = (start, end) in self._phrases or (all(at in self._listed for at in telling) and not is_cued)
        is_a_title = (len(telling) > 1 and not is_a_phrase) or (is_cued and not telling and end > start + 2)
        return end if has_own_word or is_a_title or (is_introduced and (telling or end > start + 1)) else None

    def _run_end(self, start: int) -> int:
        sentence, end = self._sentence, start + 1
        while end < start + _MAX_NAME_LENGTH:
            is_shortened = len(sentence.keys[end - 1]) == 1 or sentence.before(end, "shortened", "honorific")
            link = sentence.at(end, "inside_name") or (is_shortened and sentence.at(end, "dot"))
            at = link.end if link and not self._is_capitalised(end) else end
            is_number = at == end and self._is_free(at) and sentence.keys[at].isdigit()
            # A surname is often typed without its capital.
            is_surname = at == end == start + 1 and self._is_unlisted(at) and sentence.before(start, "names_surely")
            is_hyphenated = at == end and sentence.is_hyphenated(at)
            is_name_word = self._is_capitalised(at) or is_surname or is_hyphenated
            if not (is_name_word or (is_number and not sentence.counts_things(at))):
                break
            end = at + 1
        return end

    def _introduced_end(self, start: int) -> int | None:
        if not self._sentence.before(start, "names_surely"):
            return None
        end = start
        while end < start + _MAX_UNCAPITALISED_NAME_LENGTH and self._is_unlisted(end):
            end += 1
        return end if end > start else None

    def _follows_a_place(self, start: int) -> bool:
        """Tells the state or the country in "Portland, Oregon"."""
        comma = self._sentence.before(start, "comma")
        return bool(self._sentence.before(comma.start if comma else start, "place"))

    def _is_free(self, at: int) -> bool:
        return at < len(self._sentence) and at not in self._hidden and not self._sentence.claimed[at]

    def _is_capitalised(self, at: int) -> bool:
        return self._is_free(at) and self._sentence.tokens[at].text[0].isupper() and self._sentence.keys[at] != "i"

    def _is_unlisted(self, at: int) -> bool:
        return self._is_free(at) and at not in self._listed and bool(self._sentence.at(at, "name"))
