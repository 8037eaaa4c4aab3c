"""Defines the lessons' error."""

from common.errors import Gta7Error


class LessonError(Gta7Error):
    """A lesson refuses an action of the tutor or the learner."""
