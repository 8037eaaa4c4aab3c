"""Reports a refused sign-in to the client and to the keeper."""

import json

from starlette.responses import Response

from api.framework.dispatch import log
from api.routes.responses import json_response
from common.errors import Gta7Error


def oauth_error(error: str, description: str, status: int, headers: dict[str, str] | None = None) -> Response:
    return json_response({"error": error, "error_description": description}, status, headers)


def log_refusal(path: str, refusal: Gta7Error) -> None:
    """A connector shows its user no reason, so the log is where the keeper will look."""
    log.info(json.dumps({"signIn": path, "outcome": refusal.code}))
