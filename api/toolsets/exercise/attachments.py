"""Sends a file that a browser should save."""

from starlette.responses import Response

from tutor.exercise.errors import ExerciseError

_MAX_BYTES = 4 * 1024 * 1024  # Vercel refuses a reply of over 4.5 MB, and so does Lambda once it is in base64.


class ZipResponse(Response):
    media_type = "application/zip"


class CsvResponse(Response):
    media_type = "text/csv"


def attachment_headers(file_name: str) -> dict[str, str]:
    """`file_name` must be plain ASCII."""
    return {"content-disposition": f'attachment; filename="{file_name}"'}


def check_size(content: bytes, *, serverless: bool, advice: str) -> None:
    """Names the cause where the platform would answer with an error of its own."""
    if serverless and len(content) > _MAX_BYTES:
        raise ExerciseError("too_large", f"This download is over the 4 MB that this host can send. {advice}")
