"""Defines the city's error."""

from common.errors import Gta7Error


class CityError(Gta7Error):
    """The city refuses a request."""
