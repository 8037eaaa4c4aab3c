"""Serves the candidate's page at their invitation's URL, and its routes. The token is the only credential."""

import asyncio
from typing import Self

from pydantic import Base64Bytes, BaseModel, Field, model_validator
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from api.routes import pages
from api.routes.responses import wrong_method_response
from api.routes.router import Call, json_router
from api.toolsets.exercise.access import invitation_url, open_interview, open_invitation
from api.toolsets.exercise.attachments import ZipResponse, attachment_headers, check_size
from tutor.exercise.candidates import archives, uploads
from tutor.exercise.candidates.submissions import Receipt, submit
from tutor.exercise.candidates.views import (
    InvitationView,
    UploadPlan,
    WorkPreview,
    describe_invitation,
    preview_work,
)
from tutor.exercise.normalize import slug

router = json_router("exercise")


class UploadListing(BaseModel):
    paths: list[str] = Field(max_length=20_000, description="Every path in the folder that was chosen.")


class Upload(BaseModel):
    archive: Base64Bytes | None = Field(None, description="A zip or a tar.")
    files: dict[str, Base64Bytes] | None = Field(None, description="Files, by the paths that plan_upload gave.")

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        if (self.archive is None) == (self.files is None):
            raise ValueError("Give either archive or files")
        return self


class Work(BaseModel):
    files: dict[str, str] = Field(description="Each changed or added file's path, and its text.")


@router.get("/mcp/exercise/{token}", response_class=HTMLResponse)
async def candidate_page(request: Request, token: str) -> Response:
    """Serves the candidate's page to a browser. An MCP client that asks for an event stream is told to POST."""
    if "text/html" not in request.headers.get("accept", ""):
        return wrong_method_response(request.method, "POST")
    page: Response = await pages.candidate_page.endpoint(request)
    page.headers["vary"] = "accept"
    return page


@router.get("/mcp/exercise/{token}/invitation")
async def get_invitation(call: Call, token: str) -> InvitationView:
    """Returns what the candidate's page shows. This is not logged, and does not start the clock."""
    invitation, project = await open_invitation(call)
    return describe_invitation(invitation, project, invitation_url(call, token))


@router.post("/mcp/exercise/{token}/skeleton", response_class=ZipResponse)
async def download_skeleton(call: Call, token: str) -> Response:
    """Returns the exercise as a zip, with no hints. It starts the clock, so a mail scanner must not GET it."""
    interview = await open_interview(call)
    name = slug(interview.project.config.exo, "exercise")
    url = invitation_url(call, token)
    content = await asyncio.to_thread(lambda: interview.project.skeleton.to_zip(name, url))
    check_size(content, serverless=call.settings.read_only_disk, advice="Ask the recruiter to send you the project.")
    await interview.log_skeleton_download()
    return ZipResponse(content, headers=attachment_headers(f"{name}.zip"))


@router.post("/mcp/exercise/{token}/upload-plan")
async def plan_upload(call: Call, token: str, listing: UploadListing) -> UploadPlan:
    """Says which files of a folder are worth sending, and the path in the project of each."""
    invitation, project = await open_invitation(call)
    invitation.check_started()
    return UploadPlan(paths=await asyncio.to_thread(uploads.place_files, project, listing.paths))


@router.post("/mcp/exercise/{token}/upload-preview")
async def preview_upload(call: Call, token: str, upload: Upload) -> WorkPreview:
    """Reads an archive or some files, and returns those that differ from the skeleton. Nothing is stored."""
    invitation, project = await open_invitation(call)
    invitation.check_started()

    def read() -> WorkPreview:
        if upload.files is not None:
            return preview_work(project, uploads.read_placed_files(project, upload.files.items()))
        return preview_work(project, uploads.read_work(project, archives.open_archive(upload.archive or b"")))

    return await asyncio.to_thread(read)


@router.post("/mcp/exercise/{token}/submission")
async def hand_in_work(call: Call, token: str, work: Work) -> Receipt:
    """Hands in the work, as the tool submit_work does."""
    invitation, project = await open_invitation(call)
    return await submit(invitation, project, work.files)
