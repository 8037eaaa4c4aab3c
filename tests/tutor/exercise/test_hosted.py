import asyncio
import json

import pytest

from recruiter.__main__ import main
from store.errors import StoreError
from tests.support.product import KEEPER
from tests.tutor.exercise.invited import invited
from tests.tutor.exercise.shop import SOURCE, build, config_of, python, write

CALLS = {
    "list_todos": {},
    "explain_test": {"name": "arrondi"},
    "run_tests": {"output": "1 passed in 0.1s", "exit": 0},
    "get_hint": {"todo_id": "price", "level": 1},
    "review_my_code": {"file": "src/price.ts"},
    "get_api_contract": {},
}


async def test_without_an_invitation_everything_is_refused(shop):
    product = shop(hosted=True)
    for tool, arguments in CALLS.items():
        assert (await product.refusal(tool, **arguments))["code"] == "invitation_required"
        assert (await product.http.post(f"/api/tools/{tool}", json=arguments)).status_code == 403
    assert (await product.rpc("resources/list", path="/mcp/exercise"))["result"]["resources"] == []
    assert (
        "invitation" in (await product.rpc("resources/read", {"uri": "exercise://files/README.md"}))["error"]["message"]
    )
    assert "error" in await product.rpc("prompts/get", {"name": "tutor"})


async def test_each_candidate_has_a_log_that_any_instance_adds_to(shop):
    product = shop(hosted=True)
    first, second = await invited(product), await invited(product, "second")
    first.product = shop(hosted=True)
    for tool, arguments in CALLS.items():
        assert "error" not in await first.call(tool, **arguments)
    await asyncio.gather(*(second.call("list_todos") for _ in range(5)))
    assert [line.get("tool") for line in (await first.log())["lines"]] == [None, *CALLS]
    assert (await second.log())["total"] == 6
    assert not (product.root / ".tutor/session.log.jsonl").exists()


@pytest.mark.parametrize("tool", CALLS)
async def test_a_call_with_malformed_arguments_is_logged_too(shop, tool):
    candidate = await invited(product := shop(hosted=True))
    assert (await candidate.call(tool, ts="1999"))["error"]["code"] == "invalid"
    assert (await product.refusal(tool, ts="1999"))["code"] == "invitation_required"
    [_, line] = (await candidate.log())["lines"]
    assert (line["tool"], line["refused"], "1999" in line.values()) == (tool, "invalid", False)


async def test_an_invited_candidate_gets_no_answer_that_the_log_lacks(shop, monkeypatch):
    candidate = await invited(product := shop(hosted=True))

    async def down(*_):
        raise StoreError("not_stored", "The disk is full.")

    monkeypatch.setattr(product.services.private.backend, "write", down)
    for tool, arguments in CALLS.items():
        answer = await candidate.call(tool, **arguments)
        assert (set(answer), answer["persisted"]) == ({"error", "persisted", "warning"}, False)
    read = await product.rpc("resources/read", {"uri": "exercise://files/README.md"}, candidate.path)
    assert "only once it is logged" in read["error"]["message"]


async def test_the_resources_are_served_to_a_candidate_and_logged(shop):
    candidate = await invited(product := shop(hosted=True))
    listed = (await product.rpc("resources/list", path=candidate.path))["result"]["resources"]
    uris = {resource["name"]: resource["uri"] for resource in listed}
    assert set(uris) == {"README.md", "../API.md", ".tutor/config.json", "src/price.test.ts"}
    read = await product.rpc("resources/read", {"uri": uris["../API.md"]}, candidate.path)
    assert "commande" in read["result"]["contents"][0]["text"]
    assert (await candidate.log())["lines"][-1].items() >= {"event": "resource_read", "file": "../API.md"}.items()


async def test_a_hosted_server_reads_pasted_work_and_runs_nothing(shop):
    candidate = await invited(product := shop(hosted=True, test_command=python("open('ran', 'w')")))
    assert "runs no code" in (await candidate.call("run_tests"))["error"]["message"]
    run = await candidate.call("run_tests", output="== 1 failed, 2 passed in 0.02s ==", exit=1)
    assert (run["source"], run["status"], run["passing"]) == ("reported", "failed", 2)
    assert (await candidate.call("review_my_code", file="src/new.ts", content="mine"))["content"] == "mine"
    skeleton = await candidate.call("review_my_code", file="src/price.ts")
    assert (skeleton["content"], "handed out" in skeleton["instruction"]) == (SOURCE, True)
    assert not (product.root / "ran").exists()


@pytest.mark.parametrize("end", ["revoked", "expired", "another exercise", "unknown"])
async def test_an_invitation_ends_and_its_log_stays(shop, end):
    candidate = await invited(product := shop(hosted=True), hours=1e-9 if end == "expired" else 1)
    if end == "revoked":
        await product.call("revoke_candidate", candidate=candidate.id, **KEEPER)
    elif end == "another exercise":
        write(product.root, {".tutor/config.json": json.dumps(config_of(exo="bank"))})
    elif end == "unknown":
        candidate.path = f"/mcp/exercise/{candidate.id}"
    assert end in (await candidate.call("get_hint", todo_id="price", level=1))["error"]["message"]
    assert (await candidate.log())["lines"] == []


async def test_only_the_keeper_invites_revokes_and_reads_and_no_token_is_stored(shop):
    candidate = await invited(product := shop(hosted=True))
    for tool in ("revoke_candidate", "get_interview_log"):
        assert (await candidate.call(tool, candidate=candidate.id))["error"]["code"] == "magic_word_missing"
    assert (await candidate.call("invite_candidate", label="me"))["error"]["code"] == "magic_word_missing"
    assert f"{candidate.id} (first)" in (await product.refusal("get_interview_log", candidate="?", **KEEPER))["message"]
    stored = (await product.services.private.read(f"interviews/{candidate.id}")).value
    assert candidate.path.rpartition("/")[2] not in json.dumps(stored)


async def fill(candidate, count, **changes):
    lines = [{"ts": "2026-05-08T10:00:00.000Z", "tool": "explain_test", "name": f"é {n}" * 9} for n in range(count)]
    await candidate.edit_record(lines=lines, **changes)
    return lines


async def test_a_long_log_comes_in_whole_pages_that_the_report_joins(shop, tmp_path, capsys):
    candidate = await invited(shop(hosted=True))
    lines = await fill(candidate, 400)
    pages = [await candidate.log()]
    while offset := pages[-1]["next_offset"]:
        pages.append(await candidate.log(offset=offset))
    assert len(pages) > 1
    assert [line for page in pages for line in page["lines"]] == lines
    write(tmp_path, files := {f"{number}.json": json.dumps(page, indent=2) for number, page in enumerate(pages)})
    main([str(tmp_path / "0.json")])
    assert "The server has 400 lines" in capsys.readouterr().out
    main([str(tmp_path / name) for name in files])
    assert "Calls: 400" in capsys.readouterr().out


async def test_a_full_log_ends_the_interview_and_loses_nothing(shop):
    await fill(candidate := await invited(shop(hosted=True)), 2000)
    assert (await candidate.call("list_todos"))["error"]["code"] == "limit_reached"
    assert (await candidate.log())["total"] == 2000


async def test_an_interview_from_a_newer_version_is_a_clear_error(shop):
    await fill(candidate := await invited(shop(hosted=True)), 1, format=2)
    assert "newer" in (await candidate.call("list_todos"))["error"]["message"]


async def test_the_hosted_sample_is_open_and_logs_to_the_private_store(start):
    product = start(hosted=True)
    await product.call("get_hint", todo_id="ride_fare", level=2)
    assert (await product.call("get_interview_log", candidate="sample", **KEEPER))["lines"][-1]["level"] == 2
    assert "runs no code" in (await product.refusal("run_tests"))["message"]


async def test_a_deployment_without_a_store_gives_no_hint_and_names_the_setting(start):
    product = start(hosted=True, VERCEL="1")
    assert "DATABASE_URL" in (await product.refusal("get_hint", todo_id="ride_fare", level=1))["message"]
    assert (await product.call("list_todos"))["persisted"] is False


async def test_an_interview_works_on_every_store(tmp_path, start, backend):
    product = start(hosted=True, TUTOR_PROJECT_ROOT=str(build(tmp_path)), **backend)
    candidate = await invited(product)
    assert (await candidate.call("get_hint", todo_id="price", level=2))["level"] == 2
    await product.call("revoke_candidate", candidate=candidate.id, **KEEPER)
    assert (await candidate.call("list_todos"))["error"]["code"] == "expired"
    assert [line.get("level") for line in (await candidate.log())["lines"]] == [None, 2]
