"""Decides who may take an exercise, and where their calls are logged.

| Caller                         | Log                     | Runs tests | If the log fails     |
|--------------------------------|-------------------------|------------|----------------------|
| with an invitation             | its private document    | never      | nothing is answered  |
| the sample                     | one shared document     | if local   | no hint is given     |
| a configured exercise, local   | the project's own file  | yes        | no hint is given     |
| a configured exercise, hosted  | refused                 |            |                      |
"""

from pathlib import Path
from typing import TYPE_CHECKING

from api.config.services import Services
from api.framework.context import CallContext
from api.framework.toolset import Toolset
from tutor.exercise import instructions
from tutor.exercise.errors import ExerciseError

if TYPE_CHECKING:
    from tutor.exercise.candidates.invitations import Invitation
    from tutor.exercise.candidates.log import FileLog
    from tutor.exercise.interview import Interview
    from tutor.exercise.project.catalog import Catalog
    from tutor.exercise.project.folder import Project

toolset = Toolset("exercise", instructions.TUTOR)


def open_catalog(call: CallContext) -> "Catalog":
    """Reads the exercises anew for each call, so that a config can be corrected without a restart."""
    from tutor.exercise.project.catalog import Catalog

    return Catalog.locate(call.settings.project_root, Path.cwd())


async def open_invitation(call: CallContext) -> "tuple[Invitation, Project]":
    """Returns the invitation in the request's path, with its exercise, even if its time is over."""
    from tutor.exercise.candidates.invitations import Invitation

    if not call.token:
        raise ExerciseError(
            "invitation_required",
            "Work is handed in through an invitation (…/mcp/exercise/<token>). "
            "In a local interview, send the project's folder to the recruiter.",
        )
    invitation = await Invitation.open(call.services.private, call.token)
    return invitation, invitation.project_in(open_catalog(call))


async def open_interview(call: CallContext) -> "Interview":
    from tutor.exercise.candidates.log import FileLog, SampleLog
    from tutor.exercise.interview import Interview
    from tutor.exercise.project.config import LOG_FILE

    if call.token:
        invitation, project = await open_invitation(call)
        invitation.check_time()
        return Interview(project, invitation, environment=None, invited=True)

    catalog = open_catalog(call)
    project = catalog.projects[0]
    environment = None if call.settings.hosted else call.settings.child_environment
    if catalog.is_sample:
        return Interview(project, SampleLog(call.services.private), environment)
    if call.settings.hosted:
        raise ExerciseError(
            "invitation_required",
            "This exercise needs an invitation. Connect to the URL that the recruiter sent (…/mcp/exercise/<token>). "
            "The keeper makes one with invite_candidate.",
        )
    if len(catalog.projects) > 1:
        folders = ", ".join(project.root.name for project in catalog.projects)
        message = f"There are several exercises. Use an invitation, or point --project at one of these: {folders}."
        raise ExerciseError("invitation_required", message)
    file = project.own_file(LOG_FILE)
    log = call.services.use(_file_logs).setdefault(file, FileLog(file))
    return Interview(project, log, environment)


def invitation_url(call: CallContext, token: str) -> str:
    if call.base_url is None:
        raise ExerciseError("not_configured", "An invitation needs the server's address. Set GTA7_PUBLIC_URL.")
    return f"{call.base_url}/mcp/exercise/{token}"


def _file_logs(_: Services) -> "dict[Path, FileLog]":
    return {}
