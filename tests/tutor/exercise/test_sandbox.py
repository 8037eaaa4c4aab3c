import json
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tutor.exercise.shop import HIDDEN, SECRET, SOURCE, build, config_of, hint, log_of, write
from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.folder import Project

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, max_examples=300)
LINKS = {
    "src/link.test.ts": "../../shop-solution/price.ts",
    "src/up": "../..",
    "src/env.ts": "../.env",
    "src/tutor": "../.tutor",
    "src/config.test.ts": "../.tutor/config.json",
    "src/loop": "loop",
}
COPIES = {
    "src/backup.test.ts": json.dumps(config_of()),
    "src/wide.json": json.dumps(config_of(), indent=2, ensure_ascii=False).encode("utf-16"),
    "src/older.json": json.dumps({"todos": [{"hints": {"1": SECRET}}]}),
    "src/notes.md": f"- {hint('price', 3)}\n".replace(" : ", " :\n  ").encode("cp1252")
    + hint("total", 1).encode("cp1252"),
    "src/log.txt": json.dumps({"tool": "get_hint", "hint_excerpt": SECRET}),
}
TEMPTING = [*HIDDEN, *LINKS, *COPIES, "src/hard.ts", ".tutor/config.json", ".tutor/session.log.jsonl"]


def lay_traps(root):
    write(root, COPIES)
    for name, target in LINKS.items():
        (root / name).symlink_to(target)
    (root / "src/hard.ts").hardlink_to(root / ".tutor/config.json")
    return root


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    log = {".tutor/session.log.jsonl": SECRET}
    return Project(lay_traps(build(tmp_path_factory.mktemp("sandbox"), log)), "chosen")


def read(project, path):
    try:
        return project.sandbox.read(path)
    except ExerciseError as refusal:
        return f"{refusal.code}: {refusal}"


@st.composite
def respelled(draw, paths, *, harmless):
    parts = draw(st.sampled_from(paths)).split("/")
    for _ in range(draw(st.integers(0, 3))):
        parts.insert(draw(st.integers(0, len(parts) - 1)), draw(st.sampled_from([".", "src/..", "absent/.."])))
    if not harmless:
        tricks = [str, str, str, str.upper, str.title, "{}.".format, "{} ".format, "{}::$DATA".format, "{}\0".format]
        parts = [draw(st.sampled_from(tricks))(part) for part in parts]
        parts.insert(0, draw(st.sampled_from([".", "src/up/shop skeleton", "../shop skeleton", "src/tutor/.."])))
    return draw(st.sampled_from(["/", "\\", "//"])).join(parts)


@seeded
@given(path=respelled(TEMPTING, harmless=False) | respelled(TEMPTING, harmless=True), absolute=st.booleans())
def test_no_spelling_of_a_path_gives_a_secret(project, path, absolute):
    assert SECRET not in read(project, f"{project.root}/{path}" if absolute else path)


@seeded
@given(path=respelled(["src/price.ts"], harmless=True), absolute=st.booleans())
def test_every_honest_spelling_of_an_allowed_file_reads_it(project, path, absolute):
    assert read(project, f"{project.root}/{path}" if absolute else path) == SOURCE


SEGMENTS = sorted({part for path in [*TEMPTING, "src/price.ts", "README.md"] for part in path.split("/")})


@seeded
@given(parts=st.lists(st.sampled_from(SEGMENTS) | st.text(max_size=4) | st.just("x" * 300), min_size=1, max_size=5))
def test_whatever_is_admitted_really_lies_in_an_allowed_path(project, parts):
    path = "/".join(parts)
    assert SECRET not in read(project, path)
    if project.sandbox.permits(path):
        name = project.sandbox.admit(path)
        assert name.split("/")[0] in ("src", "README.md", "absent") or name == ".tutor/config.json"
        assert os.path.realpath(project.root / name) == str(project.root / name)


def test_a_refusal_does_not_tell_whether_the_file_exists(project):
    assert read(project, "../private.md").replace("private", "missing") == read(project, "../missing.md")


async def test_no_tool_or_resource_but_get_hint_gives_a_secret(shop):
    product = shop()
    lay_traps(product.root)
    assert (await product.call("get_hint", todo_id="price", level=3))["hint"] == hint("price", 3)
    said = [await product.result("list_todos"), await product.result("explain_test", name=SECRET[:3])]
    for path in TEMPTING:
        said += [await product.result("review_my_code", file=path), await product.result("explain_test", name=path)]
    for resource in (await product.rpc("resources/list", path="/mcp/exercise"))["result"]["resources"]:
        said += [resource, await product.rpc("resources/read", {"uri": resource["uri"]})]
    assert SECRET not in json.dumps(said)


@pytest.mark.parametrize(
    "path", [".tutor/config.json", ".tutor/session.log.jsonl", "../shop-solution/price.ts", ".env"]
)
async def test_a_config_cannot_serve_a_secret_as_its_api_contract(shop, path):
    product = shop(api_contract_path=path, sandbox={"allowed_paths": [".."]})
    await product.call("get_hint", todo_id="price", level=1)
    assert SECRET not in json.dumps(await product.result("get_api_contract"))


async def test_a_listed_file_that_links_elsewhere_is_not_allowed(shop):
    product = shop()
    (product.root / "README.md").unlink()
    (product.root / "README.md").symlink_to("../private.md")
    assert (await product.refusal("review_my_code", file="README.md"))["code"] == "forbidden"


async def test_the_config_is_served_without_hints_or_unknown_keys(shop):
    served = json.loads((await shop().call("review_my_code", file=".tutor/config.json"))["content"])
    assert set(served["todos"][0]) == {"id", "title", "files", "test_files"}


async def test_a_hint_pasted_above_the_candidates_code_does_not_lock_the_file(shop):
    source = f"// {hint('price', 2)}\n// {hint('price', 3)}\n{SOURCE}"
    assert (await shop({"src/price.ts": source}).call("review_my_code", file="src/price.ts"))["content"] == source


async def test_without_a_sandbox_only_the_named_files_are_read(shop):
    product = shop({"src/other.ts": ""}, sandbox={})
    assert "commande" in (await product.call("get_api_contract"))["text"]
    assert (await product.refusal("review_my_code", file="src/other.ts"))["code"] == "forbidden"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "binary"),
        (b"\0asm" + bytes(range(128, 256)), "binary"),
        (b"a" * 300_000, "KB"),
    ],
    ids=["picture", "wasm", "huge"],
)
async def test_a_binary_or_huge_file_is_refused_and_the_refusal_logged(shop, content, cause):
    product = shop({"src/a.bin": content})
    refusal = await product.refusal("review_my_code", file="src/a.bin")
    assert cause in refusal["message"]
    assert log_of(product.root)[-1].items() >= {"file": "src/a.bin", "refused": refusal["code"]}.items()


async def test_a_config_found_in_the_working_folder_runs_nothing_and_stays_inside(tmp_path, start, monkeypatch):
    monkeypatch.chdir(build(tmp_path))
    product = start()
    assert len((await product.call("list_todos"))["todos"]) == 2
    assert "--project" in (await product.refusal("run_tests"))["message"]
    assert "--project" in (await product.refusal("get_api_contract"))["message"]


async def test_a_found_config_cannot_send_the_log_out_of_its_folder(tmp_path, start, monkeypatch):
    monkeypatch.chdir(root := build(tmp_path))
    (root / ".tutor/session.log.jsonl").symlink_to(tmp_path / "profile")
    assert "--project" in (await start().refusal("list_todos"))["message"]
    assert not (tmp_path / "profile").exists()


@pytest.mark.parametrize(
    ("path", "listed", "served"),
    [
        ("src/slug.solution.js", [], False),
        ("src/solutions/slug.js", [], False),
        ("src/SlugSolution.java", [], False),
        ("src/slug_soluções.py", [], False),
        ("src/resolution.js", [], True),
        ("src/slug.solution.js", ["src/slug.solution.js"], True),
        ("src/solutions/slug.js", ["src/solutions"], True),
        ("src/solutions/slug.js", ["src/solutions/slug.js"], True),
        ("src/solutions/slug.js", ["src/solutions/other.js"], False),
        ("src/solutions/slug.solution.js", ["src/solutions"], False),
    ],
)
def test_a_solution_is_served_and_exported_only_if_the_config_names_it(tmp_path, path, listed, served):
    project = Project(build(tmp_path, {path: "text"}, sandbox={"allowed_paths": ["src", *listed]}), "chosen")
    assert (read(project, path) == "text") is served
    assert (path in project.skeleton.files) is served


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("price.ts", "not_found"),
        ("Src/Price.ts", "not_found"),
        ("src/prize.ts", "not_found"),
        ("/Users/me/shop/src/price.ts", "not_found"),
        ("C:\\work\\shop\\src\\price.ts", "not_found"),
        ("../shop-solution/src/price.ts", "forbidden"),
        ("../private.md", "forbidden"),
    ],
)
async def test_a_slip_gets_the_right_path_and_is_not_logged_as_forbidden(shop, path, code):
    product = shop()
    refusal = await product.refusal("review_my_code", file=path)
    assert ("Did you mean src/price.ts?" in refusal["message"]) is (code == "not_found")
    assert log_of(product.root)[-1]["refused"] == code
