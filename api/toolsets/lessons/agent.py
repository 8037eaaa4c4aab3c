"""Says which model the built-in chat uses, and in which lessons. Hosted, it spends the operator's money."""

from typing import TYPE_CHECKING

from api.config.settings import Settings
from api.errors import ApiError
from common.results import ResultModel
from tutor.lessons.chat import runs
from tutor.lessons.lesson import Lesson

if TYPE_CHECKING:
    from tutor.lessons.chat.model import Model

LUNA = "gpt-5.6-luna"
OPENAI_URL = "https://api.openai.com/v1"
HOSTED_TURNS = 60
_NEEDS = {
    "none": "TUTOR_AGENT to luna or compatible",
    "luna": "OPENAI_API_KEY",
    "compatible": "TUTOR_AGENT_URL and TUTOR_AGENT_MODEL",
}


class AgentStatus(ResultModel):
    """Whether the built-in tutor can teach, and what it is doing in a lesson."""

    enabled: bool
    model: str | None
    needs_magic_word: bool
    session: runs.RunStatus | None


def model_for(settings: Settings, lesson: Lesson) -> "Model":
    """Returns the lesson's built-in tutor, or raises the reason why it has none."""
    from tutor.lessons.chat.codex import Codex
    from tutor.lessons.chat.completions import Completions

    name = _model_name(settings)
    if name is None:
        raise ApiError(
            "not_configured", f"This server has no built-in tutor. Set {_NEEDS[settings.agent]} to have one."
        )
    if lesson.origin == "demo":
        raise ApiError("not_configured", "The demo has no tutor. Start a lesson of your own to chat with one.")
    if settings.hosted and not lesson.chat.invited:
        raise ApiError("forbidden", "Here the built-in tutor runs only in lessons started with the magic word.")
    if settings.agent == "compatible" and settings.agent_url:
        return Completions(name, settings.agent_url, settings.agent_key, "TUTOR_AGENT_KEY")
    if settings.openai_key:
        return Completions(name, OPENAI_URL, settings.openai_key, "OPENAI_API_KEY")
    return Codex(name, settings.child_environment)


def agent_status(settings: Settings, lesson: Lesson | None) -> AgentStatus:
    name = _model_name(settings)
    available = name is not None and not (lesson and lesson.origin == "demo")
    needs_word = available and settings.hosted and not (lesson and lesson.chat.invited)
    return AgentStatus(
        enabled=available and not (lesson and needs_word),
        model=name,
        needs_magic_word=needs_word,
        session=runs.status(lesson) if lesson else None,
    )


def _model_name(settings: Settings) -> str | None:
    """Returns None unless the agent has all that it needs."""
    if settings.agent == "luna" and (settings.openai_key or not settings.hosted):
        return LUNA
    return settings.agent_model if settings.agent == "compatible" and settings.agent_url else None
