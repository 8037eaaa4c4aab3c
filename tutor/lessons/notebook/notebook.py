"""Defines a stored notebook, and the changes that can be made to it. None does I/O."""

from pydantic import Field

from common.results import omitted_if_none
from tutor.lessons.errors import LessonError
from tutor.lessons.keys import SessionId, key_of
from tutor.lessons.models import LessonModel, Time, now
from tutor.lessons.notebook.cards import Card

FORMAT = 2
"""Format 2 only adds to format 1, so an older notebook is read as it is."""
MAX_NOTES = 100


class TutorNote(LessonModel):
    id: str
    session_id: SessionId
    text: str
    created_at: Time


class Notebook(LessonModel):
    format: int
    sessions: list[SessionId]
    """Oldest first."""
    cards: list[Card] = Field(default_factory=list)
    notes: list[TutorNote] = Field(default_factory=list)
    forgotten_sessions: list[SessionId] = Field(default_factory=list)
    """Lessons that the learner keeps, but that a later tutor is not told about."""
    profile_forgotten_at: Time | None = omitted_if_none()
    """The profiles of lessons started before this time are not passed on."""

    def add_lesson(self, session_id: str) -> None:
        if session_id not in self.sessions:
            self.sessions.append(session_id)

    def remove_lesson(self, session_id: str) -> None:
        self.sessions = [known for known in self.sessions if known != session_id]
        self.forgotten_sessions = [known for known in self.forgotten_sessions if known != session_id]
        self.cards = [card for card in self.cards if card.session_id != session_id]
        self.notes = [note for note in self.notes if note.session_id != session_id]

    def card(self, session_id: str, card_id: str) -> Card:
        """Returns one lesson's card. A learner's key reaches no other lesson's."""
        for card in self.cards:
            if (card.session_id, card.id) == (session_id, card_id):
                return card
        raise LessonError("not_found", "This lesson has no such review card. Load the list again.")

    def save_card(self, card: Card, *, has_date: bool) -> Card:
        """Adds a card, or updates the lesson's card with the same question. A date that the learner earned stays."""
        for known in self.cards:
            if (known.session_id, known.concept, known.prompt) == (card.session_id, card.concept, card.prompt):
                known.reference_answer = card.reference_answer
                if has_date and not known.recalls:
                    known.due_at = card.due_at
                return known
        self.cards.append(card)
        return card

    def remove_card(self, session_id: str, card_id: str) -> None:
        self.cards = [card for card in self.cards if (card.session_id, card.id) != (session_id, card_id)]

    def add_note(self, note: TutorNote) -> TutorNote:
        for known in self.notes:
            if known.text == note.text:
                return known
        if len(self.notes) >= MAX_NOTES:
            raise LessonError(
                "limit_reached", f"A notebook holds up to {MAX_NOTES} notes. The learner can delete some in the panel."
            )
        self.notes.append(note)
        return note

    def forget(self, item: str) -> None:
        """Takes "profile", a note's id or a lesson's key out of what later tutors are told, or "all" of them."""
        if item in ("profile", "all"):
            self.profile_forgotten_at = now()
        self.notes = [note for note in self.notes if item not in (note.id, "all")]
        forgotten = set(self.forgotten_sessions)
        self.forgotten_sessions = [
            known for known in self.sessions if known in forgotten or item in (key_of(known), "all")
        ]
