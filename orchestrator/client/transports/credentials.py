"""Builds an entity's credential headers. Their values come from the city's variables, and are never shown."""

from base64 import b64encode
from collections.abc import Iterable, Mapping

import httpx2

from orchestrator.client.errors import EntityError
from orchestrator.client.transports.headers import is_header_safe

# Anything shorter would also match ordinary words in an entity's replies.
MIN_SECRET_LENGTH = 8
TRANSPORT_HEADERS = ("host", "connection", "content-length", "transfer-encoding")


def credential_headers(
    variable_names: Mapping[str, str], variables: Mapping[str, str], url: httpx2.URL
) -> dict[str, str]:
    headers = {}
    if url.userinfo:
        headers["authorization"] = f"Basic {b64encode(f'{url.username}:{url.password}'.encode()).decode()}"
    for header, variable in variable_names.items():
        if header.lower() in TRANSPORT_HEADERS:
            raise EntityError("invalid", "One of the entity's credentials names a header that belongs to HTTP itself.")
        value = variables.get(variable, "")
        if not is_header_safe(value):
            problem = "holds a line break or a character outside ASCII" if value else "is not set"
            raise EntityError(
                "not_configured", f"The entity's credential, {variable}, {problem}. The keeper must set it and restart."
            )
        headers[header.lower()] = value
    return headers


def secrets_in(values: Iterable[str]) -> tuple[str, ...]:
    """Returns what to blank out if it is echoed: the last word of each value, as in `Bearer TOKEN`."""
    words = {word for value in values for word in value.split()[-1:] if len(word) >= MIN_SECRET_LENGTH}
    return tuple(sorted(words | {word.replace("/", "\\/") for word in words}, key=len, reverse=True))
