import asyncio
import json
import os
import subprocess
import sys

import pytest

from tests.store.instances import append, failure, put, value_of
from tests.support.product import environment_in

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and signals")

WRITER = """
import asyncio, os, signal, sys
from api.config.settings import Settings
from api.config.stores import open_public

async def write(documents):
    for item in sys.argv[2:]:
        await documents.change("residents", lambda items: ([*(items or []), item], None), message="")

if sys.argv[1] != "never":
    setattr(os, sys.argv[1], lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL))
asyncio.run(write(open_public(Settings.load(hosted=False))))
"""


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "residents.json"


def writer(folder, dies_at, *items):
    return subprocess.Popen([sys.executable, "-c", WRITER, dies_at, *items], env=environment_in(folder))


def test_processes_share_a_folder_without_losing_a_change(tmp_path, file):
    items = [[f"{letter}{number}" for number in range(40)] for letter in "abc"]
    assert [process.wait() for process in [writer(tmp_path, "never", *own) for own in items]] == [0, 0, 0]
    assert sorted(json.loads(file.read_text())) == sorted(item for own in items for item in own)


@posix
@pytest.mark.parametrize("moment", ["chmod", "fsync", "replace"])
def test_a_kill_in_mid_write_leaves_the_old_file_and_no_lock(tmp_path, file, instances, moment):
    file.write_text('["old"]')
    assert writer(tmp_path, moment, "lost").wait() == -9
    assert file.read_text() == '["old"]'
    asyncio.run(append(instances.public(), "next"))
    assert json.loads(file.read_text()) == ["old", "next"]
    assert {path.name for path in file.parent.iterdir()} <= {"residents.json", ".gta7.lock"}


async def test_a_file_is_written_for_people_to_read(instances, file):
    await append(instances.public(), {"name": "Sé", "id": "a", "tags": []})
    assert file.read_bytes() == '[\n  {\n    "name": "Sé",\n    "id": "a",\n    "tags": []\n  }\n]\n'.encode()


async def test_a_hand_edit_shows_at_once_even_with_the_same_size_and_time(instances, file):
    documents = instances.public()
    for item in "abc":
        file.write_text(f'["{item}"]')
        os.utime(file, (0, 0))
        assert await value_of(documents, fresh=False) == [item]
    file.unlink()
    assert await value_of(documents, fresh=False) is None


async def test_a_hand_edit_made_during_a_change_survives(instances, file):
    def apply(items):
        if not items:
            file.write_text('["by hand"]')
        return [*(items or []), "ours"], None

    await instances.public().change("residents", apply, message="Add")
    assert json.loads(file.read_text()) == ["by hand", "ours"]


async def test_a_damaged_file_is_named_left_alone_and_opens_once_mended(instances, file):
    documents = instances.public()
    file.write_text('[\n"a",\n"b')
    for error in (await failure(documents.read("residents")), await failure(append(documents, "c"))):
        assert error.code == "damaged" and "residents.json is not valid JSON at line 3" in str(error)
    assert file.read_text() == '[\n"a",\n"b' and error.details["persisted"] is False
    file.write_text('["a"]')
    assert await value_of(documents) == ["a"]


async def test_an_emptied_registry_does_not_bring_the_demo_city_back(instances, file):
    file.with_name("entities.json").write_text("\r\n")
    assert await value_of(instances.public(), "entities") is None


@posix
async def test_a_link_stays_a_link_and_a_file_keeps_its_mode(instances, file, tmp_path):
    target = tmp_path / "elsewhere.json"
    target.write_text("[]")
    target.chmod(0o640)
    file.symlink_to(target)
    await append(instances.public(), "a")
    assert file.is_symlink() and json.loads(target.read_text()) == ["a"] and target.stat().st_mode & 0o777 == 0o640


@posix
async def test_private_files_are_for_their_owner_only(instances, tmp_path):
    await put(instances.private(), "lessons/a", {})
    assert (tmp_path / "private/lessons/a.json").is_file()
    assert not [path for path in (tmp_path / "private", *tmp_path.glob("private/**/*")) if path.stat().st_mode & 0o077]


async def test_one_file_can_be_moved(instances, tmp_path):
    moved = tmp_path / "new folder" / "people.json"
    documents = instances.public(GTA7_RESIDENTS_FILE=str(moved))
    await append(documents, "a")
    assert json.loads(moved.read_text()) == ["a"] and documents.label("residents") == "people.json"
    blocked = instances.public(GTA7_RESIDENTS_FILE=str(moved / "inside a file.json"))
    assert "GTA7_RESIDENTS_FILE" in (await failure(append(blocked, "a"))).details["warning"]


@pytest.mark.parametrize("host", ["VERCEL", "AWS_LAMBDA_FUNCTION_NAME"])
async def test_a_serverless_disk_is_read_but_never_written(instances, file, tmp_path, host):
    file.write_text('["a"]')
    public, private = instances.public(**{host: "1"}), instances.private(**{host: "1"})
    for error in (await failure(append(public, "b")), await failure(put(private, "lessons/a", {}))):
        assert error.details["persisted"] is False and "GTA7_GITHUB_TOKEN" in error.details["warning"]
    assert await value_of(public) == ["a"]
    assert sorted(tmp_path.rglob("*")) == [file.parent, file]


async def test_a_full_disk_keeps_the_old_file_and_names_the_setting(instances, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file.write_text('["a"]')
    monkeypatch.setattr(os, "fsync", full)
    documents = instances.public()
    warning = (await failure(append(documents, "b"))).details["warning"]
    assert "No space left" in warning and "GTA7_DATA_DIR" in warning
    assert await value_of(documents) == ["a"]


async def test_strays_in_the_private_folder_are_not_documents(instances, tmp_path):
    documents = instances.private()
    await put(documents, "lessons/a", {})
    for stray in ("lessons/a copy.json", "lessons/._a.json", "lessons/a.json~", "notes.json", ".git/a.json"):
        (tmp_path / "private" / stray).parent.mkdir(exist_ok=True)
        (tmp_path / "private" / stray).write_text("{")
    assert await documents.names("") == ["lessons/a"]
