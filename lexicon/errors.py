"""Defines the lexicon's error."""

from common.errors import Gta7Error


class LexiconError(Gta7Error):
    """The keeper's `lexicon.json` has a mistake, which the message names with its place."""
