"""The plain HTTP routes of the interview exercises."""

from starlette.responses import JSONResponse, Response

from api.routes.router import json_router

router = json_router("exercise")


@router.get("/config.schema.json")
async def exercise_config_schema() -> Response:
    """The JSON Schema of `.tutor/config.json`."""
    from tutor.exercise.project.config import config_schema

    return JSONResponse(config_schema(), media_type="application/schema+json")
