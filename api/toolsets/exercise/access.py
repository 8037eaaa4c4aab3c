"""Who may sit the exercise, and where their calls are logged.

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
from tutor.exercise.errors import ExerciseError
from tutor.exercise.instructions import POSTURE

if TYPE_CHECKING:
    from tutor.exercise.candidates.log import FileLog
    from tutor.exercise.interview import Interview
    from tutor.exercise.project.folder import Project

toolset = Toolset("exercise", POSTURE)


def project_of(call: CallContext) -> "Project":
    """Made anew for each call, so that a config is mended without a restart."""
    from tutor.exercise.project.folder import Project

    return Project.locate(call.settings.project_root, Path.cwd())


async def interview_of(call: CallContext) -> "Interview":
    from tutor.exercise.candidates.invitations import accept
    from tutor.exercise.candidates.log import SAMPLE_ID, FileLog, StoredLog
    from tutor.exercise.interview import Interview
    from tutor.exercise.project.config import LOG_FILE

    project, settings = project_of(call), call.settings
    if call.token:
        return Interview(project, await accept(call.services.private, project, call.token), None, invited=True)
    if project.origin == "sample":
        log = StoredLog(call.services.private, SAMPLE_ID)
        return Interview(project, log, None if settings.hosted else settings.child_environment)
    if settings.hosted:
        raise ExerciseError(
            "invitation_required",
            "This exercise needs an invitation. Connect to the URL that the recruiter sent (…/mcp/exercise/<token>). "
            "The keeper makes one with invite_candidate.",
        )
    file = project.own_file(LOG_FILE)
    return Interview(project, call.services.use(_file_logs).setdefault(file, FileLog(file)), settings.child_environment)


def _file_logs(_: Services) -> "dict[Path, FileLog]":
    return {}
