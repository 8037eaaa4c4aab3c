"""Several roles, the clock, submissions, the list, and the routes behind the two pages."""

import asyncio
import base64
import csv
import hashlib
import io
import json
import zipfile
from datetime import UTC, datetime, timedelta

import pytest

from store.archive import Archive
from tests.support.product import KEEPER
from tests.tutor.exercise.invited import AS_KEEPER, Candidate, invited
from tests.tutor.exercise.roles import PYTEST
from tests.tutor.exercise.shop import SECRET, write
from tutor.exercise.candidates.log import timestamp

pytestmark = pytest.mark.slow

WORK = {PYTEST.source: PYTEST.done}


@pytest.fixture
def host(start, tmp_path):
    def host(environment=None, files=None, **config):
        for exo in ("front", "back"):
            PYTEST.build(tmp_path / "roles" / f"{exo}-folder", exo, files, **config)
        return start(hosted=True, TUTOR_PROJECT_ROOT=str(tmp_path / "roles"), **environment or {})

    return host


@pytest.fixture
async def candidate(host):
    return await invited(host(), exercise="front", minutes=60)


async def run_out_of_time(candidate):
    start = timestamp(datetime.now(UTC) - timedelta(minutes=61))
    await candidate.edit_record(lines=[{"ts": start, "event": "session_start"}])


@pytest.mark.parametrize("name", ["back", " BACK ", "back-folder"])
async def test_an_invitation_is_for_one_of_several_exercises(host, name):
    candidate = await invited(host(), exercise=name)
    assert (await candidate.call("list_todos"))["exo"] == "back"


@pytest.mark.parametrize("arguments", [{}, {"exercise": "middle"}])
async def test_an_unclear_exercise_lists_the_known_ones(host, arguments):
    assert "back, front" in (await host().refusal("invite_candidate", label="a", **arguments, **KEEPER))["message"]


async def test_a_broken_or_duplicate_exercise_leaves_the_others_working(candidate, tmp_path):
    other = await invited(candidate.product, exercise="back")
    write(tmp_path, {"roles/back-folder/.tutor/config.json": "{"})
    assert (await candidate.call("list_todos"))["exo"] == "front"
    assert "gta7 doctor" in (await other.call("list_todos"))["error"]["message"]
    PYTEST.build(tmp_path / "roles/back-folder", "back")
    PYTEST.build(tmp_path / "roles/copy", "front")
    refusal = await candidate.product.refusal("invite_candidate", label="a", exercise="front", **KEEPER)
    assert "copy and front-folder have the same exo" in refusal["message"]


async def test_looking_does_not_start_the_clock_and_downloading_does(candidate):
    http = candidate.product.http
    assert (await http.get(candidate.path, headers={"accept": "text/html"})).status_code == 200
    assert (await http.get(candidate.path, headers={"accept": "text/event-stream"})).status_code == 405
    assert (await http.get(f"{candidate.path}/skeleton")).status_code == 405
    assert (await candidate.post("upload-preview", files={})).status_code == 409
    for method in ("tools/list", "resources/list", "prompts/list"):
        assert "result" in await candidate.product.rpc(method, path=candidate.path)
    before = (await http.get(f"{candidate.path}/invitation")).json()
    assert (before["startedAt"], before["todos"], "first" in json.dumps(before)) == (None, [], False)

    await candidate.post("skeleton")
    after = (await http.get(f"{candidate.path}/invitation")).json()
    allowed = datetime.fromisoformat(after["deadline"]) - datetime.fromisoformat(after["startedAt"])
    assert (allowed, len(after["todos"])) == (timedelta(minutes=60), 2)
    assert (await candidate.call("list_todos"))["deadline"] == after["deadline"]


async def test_after_the_time_only_work_is_taken_and_the_work_that_was_on_time_stays(candidate):
    assert (await candidate.call("submit_work", files={PYTEST.source: "on time"}))["late"] is False
    await run_out_of_time(candidate)
    assert "submit_work" in (await candidate.call("get_hint", todo_id="slug", level=1))["error"]["message"]
    assert (await candidate.post("skeleton")).status_code == 410
    for text in ("late", "later"):
        assert (await candidate.call("submit_work", files={PYTEST.source: text}))["late"] is True
    assert (await candidate.submission()).items() >= {"files": {PYTEST.source: "later"}, "late": True}.items()
    view = (await candidate.product.http.get(f"/api/candidates/{candidate.id}", headers=AS_KEEPER)).json()
    assert [work["changes"][0]["diff"].splitlines()[-1] for work in view["submissions"]] == ["+later", "+on time"]


async def test_the_status_follows_the_candidate(candidate):
    steps = {
        "started": lambda: candidate.call("list_todos"),
        "expired": lambda: run_out_of_time(candidate),
        "submitted": lambda: candidate.call("submit_work", files=WORK),
        "revoked": lambda: candidate.product.call("revoke_candidate", candidate=candidate.id, **KEEPER),
    }
    assert (await candidate.row())["status"] == "invited"
    for status, step in steps.items():
        await step()
        assert (await candidate.row())["status"] == status
    assert (await candidate.call("submit_work", files={PYTEST.source: ""}))["error"]["code"] == "expired"
    assert (await candidate.submission())["files"] == WORK


async def test_hints_come_in_order_for_each_todo_locally_too(host, start, tmp_path):
    hosted = await invited(host(hints_in_order=True), exercise="front")
    local = start(TUTOR_PROJECT_ROOT=str(tmp_path / "roles/front-folder"))

    async def call_locally(tool, **arguments):
        return (await local.result(tool, **arguments))["structuredContent"]

    for call in (hosted.call, call_locally):
        asked = [("slug", 2), ("slug", 1), ("slug", 3), ("initials", 2), ("slug", 2), ("slug", 3), ("slug", 1)]
        given = ["hint" in await call("get_hint", todo_id=todo, level=level) for todo, level in asked]
        assert given == [False, True, False, False, True, True, True]
    assert (await hosted.row())["hints"] == 3


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "empty"),
        ({"../a.py": ""}, "outside"),
        ({"/etc/a.py": ""}, "outside"),
        ({"src/.env": ""}, "off limits"),
        ({".tutor/hidden/tests/test_more.py": ""}, "outside"),
        ({"text.py": ""}, "Did you mean src/text.py?"),
        ({"src/a.py": "", "src\\a.py": ""}, "twice"),
        ({"src/a": "", "src/a/b.py": ""}, "folder"),
        ({"src/text.py/b.py": ""}, "folder"),
        ({"src/a.py": "\0\1"}, "binary"),
        ({f"src/{n}.py": "a" * 250_000 for n in range(3)}, "600 KB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_bad_work_is_refused_whole_and_the_earlier_work_stays(candidate, files, cause):
    await candidate.call("submit_work", files=WORK)
    assert cause in (await candidate.call("submit_work", files=files))["error"]["message"]
    assert (await candidate.submission())["files"] == WORK
    assert "refused" in (await candidate.log())["lines"][-1]


async def test_of_submissions_at_once_the_record_and_the_work_agree(candidate):
    await asyncio.gather(*(candidate.call("submit_work", files={f"src/{n}.py": ""}) for n in range(5)))
    page = (await candidate.product.http.get(f"{candidate.path}/invitation")).json()
    assert page["submission"]["files"] == list((await candidate.submission())["files"])


@pytest.mark.parametrize("size", [30_000, 70_000, 200_000])
async def test_long_work_is_never_cut(candidate, size):
    files = {PYTEST.source: "a" * size}
    await candidate.call("submit_work", files=files)
    result = (await candidate.product.result("get_submission", candidate=candidate.id, **KEEPER))["structuredContent"]
    if size > 100_000:
        route = result["error"]["message"].rpartition("GET ")[2].rstrip(".")
        result = (await candidate.product.http.get(route, headers=AS_KEEPER)).json()
    assert (result["files"], "truncated" in result) == (files, False)


async def test_the_list_comes_in_pages_and_survives_a_damaged_record(host):
    product = host()
    everyone = await asyncio.gather(*(invited(product, exercise="front" if n else "back") for n in range(103)))
    await everyone[1].edit_record(lines="oops")
    first = await product.call("list_candidates", exercise="front", **KEEPER)
    second = await product.call("list_candidates", exercise="front", cursor=first["nextCursor"], **KEEPER)
    assert (len(first["candidates"]), second["nextCursor"]) == (100, None)
    listed = [row["candidate"] for row in first["candidates"] + second["candidates"]]
    assert sorted(listed) == sorted(candidate.id for candidate in everyone[2:])
    assert everyone[1].id in (first["warnings"] + second["warnings"])[0]
    await product.call("delete_candidate", candidate=everyone[1].id, **KEEPER)


async def test_work_is_backed_up_and_erased_on_every_store(host, backend):
    candidate = await invited(product := host(backend), exercise="front")
    await candidate.call("submit_work", files=WORK)
    assert (await candidate.row())["status"] == "submitted"
    backup = await Archive.collect(product.services.public, product.services.private)
    assert backup.private[f"work/{candidate.id}"]["format"] == 1
    await product.call("delete_candidate", candidate=candidate.id, **KEEPER)
    assert await product.services.private.names("") == []
    assert (await candidate.call("submit_work", files=WORK))["error"]["code"] == "invitation_required"


async def test_an_invitation_of_the_first_release_goes_on_working(host):
    product = host()
    token = "ab" * 20
    digest = hashlib.sha256(token.encode()).hexdigest()
    lines = [
        {"ts": "2026-05-08T10:00:00.000Z", "event": "session_start", "exo": "front", "stack": "", "todos": ["slug"]},
        {"ts": "2026-05-08T10:00:00.000Z", "tool": "get_hint", "todo_id": "slug", "level": 1},
    ]
    dates = {"invited": "2026-05-08T09:00:00.000Z", "expires": "2999-01-01T00:00:00.000Z", "revoked": None}
    stored = {"format": 1, "candidate": digest[:12], "label": "old", "exo": "front", "digest": digest, **dates}
    write(product.settings.private_dir, {f"interviews/{digest[:12]}.json": json.dumps({**stored, "lines": lines})})
    candidate = Candidate(product, {"candidate": digest[:12], "url": f"/mcp/exercise/{token}"})
    assert (await candidate.row()).items() >= {"status": "started", "startedAt": lines[0]["ts"], "hints": 1}.items()
    assert (await candidate.call("submit_work", files=WORK))["late"] is False
    assert (await candidate.log())["lines"][:2] == lines


async def test_the_skeleton_has_no_hint_hidden_test_or_solution(host):
    secrets = dict.fromkeys(("src/text.solution.py", "solutions/text.py", "build/text.pyc", ".env"), SECRET)
    candidate = await invited(host(files={**secrets, ".gitignore": "build/", "setup.py": ""}), exercise="front")
    archive = zipfile.ZipFile(io.BytesIO((await candidate.post("skeleton")).content))
    files = {name.removeprefix("front/"): archive.read(name).decode() for name in archive.namelist()}
    assert SECRET not in json.dumps(files)
    assert {PYTEST.source, PYTEST.test_file, "setup.py", ".tutor/config.json"} <= files.keys()
    assert candidate.path in files[".mcp.json"]


async def test_a_preview_does_not_tell_whether_a_guess_equals_a_solution(host):
    candidate = await invited(host(files={"src/text.solution.py": "right"}), exercise="front")
    await candidate.call("list_todos")
    files = {"src/text.solution.py": base64.b64encode(b"right").decode()}
    [change] = (await candidate.post("upload-preview", files=files)).json()["changes"]
    assert (change["isNew"], change["diff"]) == (True, "")


async def test_every_route_of_the_recruiter_needs_the_word(candidate):
    paths = (await candidate.product.http.get("/openapi.json")).json()["paths"]
    routes = [(method, path) for path in paths for method in paths[path] if path.startswith(("/api/cand", "/api/exer"))]
    assert len(routes) == 7
    for method, path in routes:
        response = await candidate.product.http.request(method, path.replace("{candidate}", candidate.id))
        assert response.status_code == 401, path
    for tool in ("get_submission", "delete_candidate"):
        assert (await candidate.call(tool, candidate=candidate.id))["error"]["code"] == "magic_word_missing"


async def test_text_stays_text_in_the_csv(host):
    product = host()
    labels = ["=1+1", " @SUM(A1)", "-2", 'é;=3, "b"\nc', "00123", "3/4", "2nd round"]
    for label in labels:
        await invited(product, label, exercise="front")
    content = (await product.http.get("/api/candidates.csv", headers=AS_KEEPER)).content
    rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert {row["label"] for row in rows} == {"'=1+1", "' @SUM(A1)", "'-2", labels[3], "'00123", "'3/4", "2nd round"}
