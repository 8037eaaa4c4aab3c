"""Stores documents as JSON files in one folder of one branch. A version is a blob's sha."""

import base64
import hashlib
import re
from dataclasses import replace
from urllib.parse import quote

from store.backends.base import Backend, Commit, Kind, Stored
from store.backends.github.repository import Reply, Repository
from store.errors import Conflict, Outage, StoreError
from store.json_text import Json

SKIP_CI = "[skip ci]"
_MAX_LISTED_FILES = 1000
_PROTECTED = re.compile(r"protected branch|rule violation|pull request|status check", re.IGNORECASE)


class GitHubFolder(Backend):
    kind: Kind = "github"

    def __init__(self, repository: Repository, branch: str, folder: str) -> None:
        self.repository, self.branch, self._folder = repository, branch, folder

    def label(self, name: str) -> str:
        return f"{self._folder}/{name}.json on GitHub"

    async def read(self, name: str, known: Stored | None, *, priority: bool) -> Stored | None:
        if not priority and known is None:  # revalidating is all but free
            self.repository.check_anonymous_quota()
        reply = await self._contents(f"{name}.json", known.validator if known else None)
        if reply.status == 304:
            return known
        if reply.status == 404:
            return None
        file, etag = self.repository.expect(reply, 200), reply.headers.get("etag")
        if not isinstance(file, dict) or file.get("type") != "file":
            raise StoreError("damaged", f"{self.label(name)} is not a plain file. Replace it with one.")
        if known and known.version == file["sha"]:
            return replace(known, validator=etag)
        if file.get("encoding") != "base64":  # past 1 MB; a blob, unlike a second read by branch, cannot have moved on
            blob = await self.repository.get(f"/git/blobs/{file['sha']}")
            if blob.status == 404:
                raise Outage(f"GitHub has not caught up with {self.label(name)}. Try again shortly.")
            return Stored(base64.b64decode(self.repository.expect(blob, 200)["content"]), file["sha"], etag)
        return Stored(base64.b64decode(file["content"]), file["sha"], etag)

    async def write(self, name: str, content: bytes, base: Stored | None, commit: Commit) -> Stored:
        body = {"content": base64.b64encode(content).decode()} | ({"sha": base.version} if base else {})
        done = await self._commit("PUT", name, body, commit)
        return Stored(content, (done.get("content") or {}).get("sha") or _blob_sha(content))

    async def delete(self, name: str, base: Stored, commit: Commit) -> None:
        await self._commit("DELETE", name, {"sha": base.version}, commit)

    async def names(self, prefix: str, *, priority: bool) -> list[str]:
        """Looks in the one folder that `prefix` points into."""
        if not priority:
            self.repository.check_anonymous_quota()
        inner = prefix.rpartition("/")[0]
        reply = await self._contents(inner, None)
        if reply.status == 404:
            return []
        files = [entry["name"] for entry in self.repository.expect(reply, 200)]
        if len(files) >= _MAX_LISTED_FILES:
            tree = quote(f"{self.branch}:{self._folder}/{inner}".rstrip("/"), safe="")
            listing = self.repository.expect(await self.repository.get(f"/git/trees/{tree}"), 200)
            if listing.get("truncated"):
                raise StoreError("limit_reached", "GitHub cannot list this many documents. Clone the repository.")
            files = [entry["path"] for entry in listing["tree"]]
        names = (f"{inner}/{file.removesuffix('.json')}".lstrip("/") for file in files if file.endswith(".json"))
        return [name for name in names if name.startswith(prefix)]

    def _url(self, path: str) -> str:
        return quote(f"/contents/{self._folder}/{path}".rstrip("/"))

    async def _contents(self, path: str, etag: str | None) -> Reply:
        reply = await self.repository.get(self._url(path), ref=self.branch, etag=etag)
        if reply.status == 404:
            await self.repository.check_access()
            if "no commit found" in reply.message.lower():
                return await self.repository.get(self._url(path), ref=await self._branch_meanwhile(), etag=etag)
        return reply

    async def _branch_meanwhile(self) -> str:
        """Returns the branch that has our files while ours does not exist: the one that ours will start from."""
        return str((await self.repository.describe())["default_branch"])

    async def _commit(self, verb: str, name: str, body: dict[str, str], commit: Commit) -> Json:
        async def send() -> Reply:
            whole = body | {"message": _message(name, commit), "branch": self.branch}
            return await self.repository.send(verb, self._url(f"{name}.json"), whole, priority=commit.priority)

        reply = await send()
        no_branch = reply.status in (404, 422) and re.search(r"branch .*not found", reply.message, re.IGNORECASE)
        if (no_branch or reply.status == 404) and await self._provide_branch():
            reply = await send()
        if "secret detected" in reply.message.lower():
            raise StoreError(
                "invalid",
                f"GitHub's push protection found what looks like a password or a token in {self.label(name)}. "
                "Take it out of what you sent. An entity's credentials belong in GTA7_ENTITY_ variables.",
            )
        if reply.status in (409, 422) and _PROTECTED.search(reply.message):
            raise StoreError(
                "not_configured",
                f"The branch {self.branch} is protected ({reply.message}). "
                "Exempt it from the rule, or set GTA7_GITHUB_BRANCH to a data branch such as gta7-records.",
            )
        if reply.status == 422 and "too large" in reply.message.lower():
            raise StoreError("too_large", f"{self.label(name)} has outgrown GitHub. Move to DATABASE_URL.")
        if reply.status == 404 and verb == "DELETE" and await self.read(name, None, priority=True) is None:
            return None
        if reply.status in (409, 422) or (reply.status == 404 and (no_branch or verb == "DELETE")):
            raise Conflict(self.label(name))
        if reply.status == 404:  # how GitHub refuses a token that may only read
            message = f"GTA7_GITHUB_TOKEN needs the permission 'Contents: Read and write' on {self.repository.name}."
            raise StoreError("not_configured", message)
        return self.repository.expect(reply, 200, 201)

    async def _has_branch(self, branch: str) -> bool:
        reply = await self.repository.get(f"/git/ref/heads/{quote(branch)}")
        return reply.status == 200

    async def _provide_branch(self) -> bool:
        """Creates our branch from the default one. Returns False if it was there already."""
        default = (await self.repository.describe())["default_branch"]
        if await self._has_branch(self.branch):
            return False
        head = await self.repository.get(f"/git/ref/heads/{quote(default)}")
        if head.status in (404, 409):
            raise StoreError(
                "not_configured", f"{self.repository.name} is empty. Give it a first commit, such as a README."
            )
        body = {"ref": f"refs/heads/{self.branch}", "sha": self.repository.expect(head, 200)["object"]["sha"]}
        created = await self.repository.send("POST", "/git/refs", body, priority=True)
        if created.status != 404 and "already exists" not in created.message:  # another instance may be quicker
            self.repository.expect(created, 200, 201)
        return created.status != 404


def _message(name: str, commit: Commit) -> str:
    lines = [" ".join(re.sub(r"[\x00-\x1f\ud800-\udfff]", " ", line).split())[:200] for line in commit.messages]
    if len(lines) == 1:
        return f"{lines[0].removesuffix(' ' + SKIP_CI)} {SKIP_CI}"
    return f"Make {len(lines)} changes to {name} {SKIP_CI}\n\n" + "\n".join(f"- {line}" for line in lines)


def _blob_sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()
