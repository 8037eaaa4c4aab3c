"""A stand-in for GitHub's REST API on loopback: one repository, with real branches and faults on demand."""

import base64
import hashlib
import json
import threading
import time
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.support.http_server import LoopbackServer, Response

REPOSITORY, TOKEN = "someone/town", "a-token-for-tests"
CREATED_AT = "2026-03-01T12:00:00Z"
NOT_FOUND = 404, {"message": "Not Found"}
HANG_UP = 0, None
REFUSALS = {
    "branch moved": (409, {"message": "main is at 0a1b but expected 2c3d"}),
    "protected": (409, {"message": "Could not update file: Changes must be made through a pull request."}),
    "read-only token": (403, {"message": "Resource not accessible by personal access token"}),
    "slow down": (403, {"message": "You have exceeded a secondary rate limit."}, {"Retry-After": "7"}),
    "too many": (429, {"message": "Too Many Requests"}, {"Retry-After": "7"}),
    "come back later": (429, {"message": "Too Many Requests"}, {"Retry-After": "600"}),
    "secret": (409, {"message": "Repository rule violations found\n\nSecret detected in content\n\n"}),
    "slow rule": (409, {"message": "Repository rule violations found\n\nTimed out validating rule, please try again"}),
    "slow rule, as 403": (403, {"message": "Timed out validating rule, please try again"}),
    "down": (503, b"<html>Unicorn!</html>"),
    "hang up": HANG_UP,
}
LOST_REPLIES = {"land, then 502": (502, b""), "land, then hang up": HANG_UP}


@dataclass(frozen=True)
class Call:
    verb: str
    path: str
    status: int


def sha_of(content):
    return hashlib.sha1(f"blob {len(content)}\0".encode() + content).hexdigest()


class FakeGitHub(LoopbackServer):
    def __init__(self):
        super().__init__(self._respond)
        self.branches = {"main": {"README.md": b"A town."}}
        self.commits = []  # their messages
        self.history_of_main = []  # (date, message) of the commits to data/
        self.calls = []
        self.private, self.protected = False, set()
        self.quota_left = 5000
        self.write_delay = 0
        self.write_faults = []  # keys of REFUSALS or LOST_REPLIES, one for each coming write
        self.read_faults = []
        self.replicas = []  # older states, from `state()`, that answer the coming reads of contents
        self.before_read = self.before_write = self.after_write = lambda: None
        self._blobs, self._lock = {}, threading.Lock()
        self.environment = {
            "GTA7_GITHUB_TOKEN": TOKEN,
            "GTA7_GITHUB_REPO": REPOSITORY,
            "GTA7_GITHUB_API_URL": self.url,
            "GTA7_GITHUB_BRANCH": "main",
        }

    def push(self, name, value, branch="main"):
        """Somebody else's commit of a public document."""
        self.branches[branch][f"data/{name}.json"] = value if isinstance(value, bytes) else json.dumps(value).encode()

    def value(self, name, branch="main"):
        return json.loads(self.branches[branch][f"data/{name}.json"])

    def state(self):
        return {branch: dict(files) for branch, files in self.branches.items()}

    def _respond(self, request):
        status, payload, headers = self.answer(request.verb, request.path, request.headers, request.json())
        return Response(status, payload, headers) if status else None

    def answer(self, verb, url, headers, body):
        address = urlsplit(url)
        path, query = unquote(address.path), dict(parse_qsl(address.query))
        if verb == "GET":
            self.before_read()
        else:
            self.before_write()
            time.sleep(self.write_delay)
        with self._lock:
            faults = self.read_faults if verb == "GET" else self.write_faults
            fault = faults.pop(0) if faults else None
            if headers["Authorization"] != f"token {TOKEN}":
                reply = 401, {"message": "Bad credentials"}
            else:
                reply = REFUSALS.get(fault) or self._route(verb, path, query, body)
            status, content, *extra = LOST_REPLIES.get(fault, reply)
            payload = content if isinstance(content, bytes) else json.dumps(content).encode()
            etag = f'W/"{hashlib.sha256(payload).hexdigest()}"'
            if verb == "GET" and status == 200 and headers["If-None-Match"] == etag:
                status, payload = 304, b""
            self.quota_left -= status != 304
            self.calls.append(Call(verb, path, status))
            if verb != "GET":
                self.after_write()
        return status, payload, {"ETag": etag, "X-RateLimit-Remaining": self.quota_left, **dict(*extra)}

    def _route(self, verb, path, query, body):
        match verb, path.removeprefix(f"/repos/{REPOSITORY}").split("/")[1:]:
            case "GET", []:
                return 200, {"default_branch": "main", "private": self.private, "created_at": CREATED_AT}
            case "GET", ["commits"]:
                return 200, [{"commit": {"message": said}} for at, said in self.history_of_main if at >= query["since"]]
            case "GET", ["contents", *parts]:
                return self._read("/".join(parts), query.get("ref", "main"))
            case "PUT" | "DELETE", ["contents", *parts]:
                return self._write("/".join(parts), body)
            case "GET", ["git", "blobs", sha]:
                return 200, {"encoding": "base64", "content": base64.encodebytes(self._blobs[sha]).decode()}
            case "GET", ["git", "trees", *parts]:
                branch, _, folder = "/".join(parts).partition(":")
                return 200, {"tree": [{"path": name} for name in _children(self.branches[branch], folder)]}
            case "GET", ["git", "ref", "heads", *parts] if "/".join(parts) in self.branches:
                return 200, {"object": {"sha": "/".join(parts)}}
            case "GET", ["branches", branch] if branch in self.branches:
                return 200, {"protected": branch in self.protected}
            case "POST", ["git", "blobs"]:
                return 201, {"sha": sha_of(body["content"].encode())}
            case "POST", ["git", "refs"]:
                branch = body["ref"].removeprefix("refs/heads/")
                if branch in self.branches:
                    return 422, {"message": "Reference already exists"}
                self.branches[branch] = dict(self.branches[body["sha"]])
                return 201, {"ref": body["ref"]}
        return NOT_FOUND

    def _read(self, path, ref):
        files = (self.replicas.pop(0) if self.replicas else self.branches).get(ref)
        if files is None:
            return 404, {"message": f"No commit found for the ref {ref}"}
        if path not in files:
            children = _children(files, path)
            return (200, [{"name": name} for name in children[:1000]]) if children else NOT_FOUND
        content = self._blobs[sha_of(files[path])] = files[path]
        file = {"type": "file", "sha": sha_of(content), "encoding": "none", "content": ""}
        if len(content) <= 2**20:
            file |= {"encoding": "base64", "content": base64.encodebytes(content).decode()}
        return 200, file

    def _write(self, path, body):
        if (files := self.branches.get(body["branch"])) is None:
            return 404, {"message": f"Branch {body['branch']} not found"}
        if path in files and "sha" not in body:
            return 422, {"message": 'Invalid request. "sha" wasn\'t supplied.'}
        if path in files and body["sha"] != sha_of(files[path]):
            return 409, {"message": f"{path} does not match {body['sha']}"}
        if "content" in body:
            files[path] = base64.b64decode(body["content"])
        elif files.pop(path, None) is None:
            return NOT_FOUND
        self.commits.append(body["message"])
        return 200 if "sha" in body else 201, {"content": {"sha": sha_of(files[path])} if path in files else None}


def _children(files, folder):
    return sorted({path[len(folder) + 1 :].partition("/")[0] for path in files if path.startswith(f"{folder}/")})
