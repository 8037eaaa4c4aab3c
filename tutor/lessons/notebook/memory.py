"""Writes what a tutor is told about a learner at the start of a lesson.

Only the tutor's notes are stored for this. The rest is read from the latest lessons, so deleting one leaves nothing of
it behind.
"""

from collections import Counter

from common.results import ResultModel, omitted_if_none
from tutor.lessons.blocks import LearnerProfile, Quiz
from tutor.lessons.lesson import Lesson
from tutor.lessons.models import Time, json_size, shorten
from tutor.lessons.notebook.cards import soonest_first
from tutor.lessons.notebook.notebook import FORMAT, Notebook
from tutor.lessons.notebook.repository import NotebookRepository

LESSONS_REMEMBERED = 8
MAX_SUMMARY_CHARACTERS = 1_400

_DIFFICULTIES_A_LESSON = 3
_ANSWER_LENGTH = 160
# Ever shorter ways to write the summary: how many entries of each list, and how many characters of each text.
_SUMMARY_SIZES = ((8, 300), (6, 200), (5, 140), (4, 110), (3, 100), (3, 70), (2, 70), (2, 40), (1, 30), (1, 10))


class Difficulty(ResultModel):
    activity: str
    misses: int
    last_miss: str
    """The tutor's feedback on the latest miss, or else the wrong answer itself."""


class RememberedLesson(ResultModel):
    key: str
    title: str
    started_at: Time
    completed: bool
    difficulties: list[Difficulty]


class RememberedNote(ResultModel):
    id: str
    text: str
    created_at: Time


class Memory(ResultModel):
    """Everything that a later tutor may be told, latest first, as the learner reads it."""

    profile: LearnerProfile | None
    notes: list[RememberedNote]
    lessons: list[RememberedLesson]


class EarlierLesson(ResultModel):
    title: str
    date: str
    completed: bool
    went_badly: list[str] | None = omitted_if_none()


class LearnerSummary(ResultModel):
    """The memory, cut to a size that costs a tutor little."""

    profile: LearnerProfile | None
    notes: list[str]
    lessons: list[EarlierLesson]
    due_cards: list[str]
    due_count: int


async def read_memory(notebooks: NotebookRepository, notebook: Notebook, *, skip: str | None = None) -> Memory:
    """Returns what a tutor may be told. `skip` is the id of the lesson that is being taught."""
    hidden = {skip, *notebook.forgotten_sessions}
    latest = [session_id for session_id in reversed(notebook.sessions) if session_id not in hidden]
    entries = await notebooks.read_lessons(latest[:LESSONS_REMEMBERED])
    lessons = [entry for entry in entries if isinstance(entry, Lesson)]
    return Memory(
        profile=_latest_profile(notebook, lessons),
        notes=[RememberedNote(id=note.id, text=note.text, created_at=note.created_at) for note in notebook.notes[::-1]],
        lessons=[_remember_lesson(lesson) for lesson in lessons],
    )


async def summarize_learner(
    notebooks: NotebookRepository, code: str | None, *, skip: str | None = None
) -> LearnerSummary:
    """Returns the memory of this resume code, cut to size. On a hosted server, a learner with no code has none."""
    is_new = not code and not notebooks.has_default
    notebook = Notebook(format=FORMAT, sessions=[]) if is_new else await notebooks.open(code)
    memory = await read_memory(notebooks, notebook, skip=skip)
    due = [card.concept for card in soonest_first(notebook.cards) if card.is_due]
    for count, length in _SUMMARY_SIZES:
        summary = _summary(memory, due, count, length)
        if json_size(summary) <= MAX_SUMMARY_CHARACTERS:
            break
    return summary


def _latest_profile(notebook: Notebook, lessons: list[Lesson]) -> LearnerProfile | None:
    """Returns the latest knowledge and preferences. The time available belongs to one sitting, and is left out."""
    since = notebook.profile_forgotten_at
    recent = (lesson for lesson in lessons if since is None or lesson.created_at > since)
    profiles = [lesson.learner_profile for lesson in recent if lesson.learner_profile]
    knowledge = next((profile.prior_knowledge for profile in profiles if profile.prior_knowledge), None)
    preferences = next((profile.preferences for profile in profiles if profile.preferences), None)
    return LearnerProfile(prior_knowledge=knowledge, preferences=preferences) if knowledge or preferences else None


def _remember_lesson(lesson: Lesson) -> RememberedLesson:
    failed = [attempt for attempt in lesson.attempts if attempt.failed]
    latest_miss = {attempt.block_id: attempt for attempt in failed}
    difficulties = []
    for block_id, misses in Counter(attempt.block_id for attempt in failed).most_common(_DIFFICULTIES_A_LESSON):
        activity, attempt = lesson.block(block_id).content, latest_miss[block_id]
        answer = activity.text_of(attempt.chosen) if isinstance(activity, Quiz) else attempt.answer
        last_miss = attempt.review.feedback if attempt.review else f"“{answer}”"
        difficulties.append(
            Difficulty(activity=activity.title, misses=misses, last_miss=shorten(last_miss, _ANSWER_LENGTH))
        )
    return RememberedLesson(
        key=lesson.key,
        title=lesson.title,
        started_at=lesson.created_at,
        completed=lesson.progress.status == "completed",
        difficulties=difficulties,
    )


def _summary(memory: Memory, due: list[str], count: int, length: int) -> LearnerSummary:
    def earlier(lesson: RememberedLesson) -> EarlierLesson:
        went_badly = [
            shorten(f"{difficulty.activity} (missed {difficulty.misses}x): {difficulty.last_miss}", length)
            for difficulty in lesson.difficulties[: (count + 1) // 2]
        ]
        return EarlierLesson(
            title=shorten(lesson.title, length // 2),
            date=lesson.started_at.date().isoformat(),
            completed=lesson.completed,
            went_badly=went_badly or None,
        )

    profile = memory.profile.to_json() if memory.profile else {}
    short_profile = {name: shorten(text, length) for name, text in profile.items()}
    return LearnerSummary(
        profile=LearnerProfile.model_validate(short_profile) if profile else None,
        notes=[shorten(note.text, length) for note in memory.notes[:count]],
        lessons=[earlier(lesson) for lesson in memory.lessons[:count]],
        due_cards=[shorten(concept, length // 2) for concept in due[:count]],
        due_count=len(due),
    )
