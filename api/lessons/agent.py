"""Which model the built-in chat uses, and in which lessons. Hosted, it spends the operator's money."""

from api.refusals import ApiError
from api.settings import Settings
from tutor.lessons.chat import runs
from tutor.lessons.chat.codex import Codex
from tutor.lessons.chat.completions import Completions
from tutor.lessons.chat.model import Model
from tutor.lessons.lesson import Lesson
from tutor.lessons.shapes import JsonObject

LUNA = "gpt-5.6-luna"
OPENAI_URL = "https://api.openai.com/v1"
HOSTED_TURNS = 60


def model_for(settings: Settings, lesson: Lesson) -> Model:
    """Raises the reason why this lesson has no built-in tutor."""
    model = _configured(settings)
    if lesson.origin == "demo":
        raise ApiError("not_configured", "The demo has no tutor. Start a lesson of your own to chat with one.")
    if settings.hosted and not lesson.chat.invited:
        raise ApiError("forbidden", "Here the built-in tutor runs only in lessons started with the magic word.")
    return model


def report(settings: Settings, lesson: Lesson | None) -> JsonObject:
    try:
        name = _configured(settings).name
    except ApiError:
        name = None
    available = name is not None and not (lesson and lesson.origin == "demo")
    needs_word = available and settings.hosted and not (lesson and lesson.chat.invited)
    return {
        "enabled": available and not (lesson and needs_word),
        "model": name,
        "needsMagicWord": needs_word,
        "session": lesson and runs.status(lesson),
    }


def _configured(settings: Settings) -> Model:
    match settings.agent:
        case "luna" if settings.openai_key:
            return Completions(LUNA, OPENAI_URL, settings.openai_key, "OPENAI_API_KEY")
        case "luna" if not settings.hosted:
            return Codex(LUNA, settings.child_environment)
        case "compatible" if settings.agent_url and settings.agent_model:
            return Completions(settings.agent_model, settings.agent_url, settings.agent_key, "TUTOR_AGENT_KEY")
    missing = {
        "none": "TUTOR_AGENT to luna or compatible",
        "luna": "OPENAI_API_KEY",
        "compatible": "TUTOR_AGENT_URL and TUTOR_AGENT_MODEL",
    }
    raise ApiError("not_configured", f"This server has no built-in tutor. Set {missing[settings.agent]} to have one.")
