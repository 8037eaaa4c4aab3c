"""Chooses the branch of the public records when `GTA7_GITHUB_BRANCH` is not set.

Every commit to `main` counts against Vercel's daily deployments, so the records get a branch of their own. It starts
from the default branch at the first change. A city that has already committed records to `main` stays there, until its
keeper creates that branch. Every instance comes to the same choice, because it rests on the repository alone.
"""

from store.backends.github.folder import SKIP_CI, GitHubFolder
from store.backends.github.repository import Repository

RECORDS_BRANCH = "gta7-records"
_MAIN = "main"


class DefaultRecordsFolder(GitHubFolder):
    def __init__(self, repository: Repository) -> None:
        super().__init__(repository, RECORDS_BRANCH, "data")
        self._has_checked_main = False

    async def _branch_meanwhile(self) -> str:
        return _MAIN if await self._stays_on_main() else await super()._branch_meanwhile()

    async def _provide_branch(self) -> bool:
        if await self._has_branch(RECORDS_BRANCH):
            return False
        return await self._stays_on_main() or await super()._provide_branch()

    async def _stays_on_main(self) -> bool:
        """Says whether `main` has a city's commits. Those that a fork inherited are older than the fork itself."""
        if not self._has_checked_main:
            created = (await self.repository.describe()).get("created_at", "1970-01-01T00:00:00Z")
            reply = await self.repository.get("/commits", sha=_MAIN, path="data", since=created, per_page="100")
            commits = reply.body if reply.status == 200 else []
            if any(SKIP_CI in commit["commit"]["message"] for commit in commits):
                self.branch = _MAIN
            self._has_checked_main = True
        return self.branch == _MAIN
