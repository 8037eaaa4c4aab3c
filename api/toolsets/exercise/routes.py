"""Lists the exercises' plain HTTP routes: the config's schema, the two pages, and the routes that they call."""

from starlette.responses import JSONResponse, Response

from api.routes import pages
from api.routes.router import json_router
from api.toolsets.exercise import candidate_routes, keeper_routes
from tutor.exercise.project.config import config_schema

router = json_router("exercise")
router.routes.extend(pages.interview_routes)
router.include_router(candidate_routes.router)
router.include_router(keeper_routes.router)


@router.get("/config.schema.json")
async def exercise_config_schema() -> Response:
    """Returns the JSON Schema of `.tutor/config.json`."""
    return JSONResponse(config_schema(), media_type="application/schema+json")
