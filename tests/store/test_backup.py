import asyncio
import json
import os

import pytest

from tests.store.instances import Instances, failure, put, value_of

PUBLIC = {"entities": [{"id": "e", "extra": 1}], "residents": [{"id": "r", "name": "Sé"}], "lexicon": {"areas": ["Sé"]}}
PRIVATE = {"lessons/Secret-Id": {"version": 1}, "logs/a/b": {"lines": ["é"]}}
NEW_SECRET = {"GTA7_SECRET": "a new secret, also long enough to pass"}


def fill(instances, **environment):
    for store, values in ((instances.public(**environment), PUBLIC), (instances.private(**environment), PRIVATE)):
        for name, value in values.items():
            asyncio.run(put(store, name, value))


def holdings(instances, **environment):
    async def of(store):
        return {name: await value_of(store, name) for name in await store.names("")}

    return asyncio.run(of(instances.public(**environment))), asyncio.run(of(instances.private(**environment)))


@pytest.fixture
def archive(gta7, tmp_path):
    fill(Instances(tmp_path / "source"))
    assert gta7("backup", "city.json", home=tmp_path / "source")[0] == 0
    return tmp_path / "city.json"


@pytest.mark.parametrize(("source", "target"), [("files", "github"), ("github", "postgres"), ("postgres", "files")])
def test_everything_moves_from_one_backend_to_another(gta7, instances, environment_for, tmp_path, source, target):
    fill(instances, **environment_for(source))
    status, output = gta7("backup", **environment_for(source))
    (file,) = tmp_path.glob("gta7-backup-*.json")
    assert status == 0 and file.name in output and (os.name != "posix" or file.stat().st_mode & 0o777 == 0o600)
    assert gta7("restore", file.name, home=tmp_path / "new", **environment_for(target))[0] == 0
    assert holdings(Instances(tmp_path / "new"), **environment_for(target)) == (PUBLIC, PRIVATE)


def test_a_restore_writes_nothing_if_anything_is_in_the_way(gta7, instances, archive):
    asyncio.run(put(instances.private(), "logs/a/b", {"newer": True}))
    status, output = gta7("restore", "city.json")
    assert status == 1 and "--overwrite" in output
    assert holdings(instances) == ({}, {"logs/a/b": {"newer": True}})
    assert gta7("restore", "city.json", "--overwrite")[0] == 0
    assert holdings(instances) == (PUBLIC, PRIVATE)


def test_a_restore_replaces_a_damaged_file_only_when_told_to(gta7, instances, archive, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/entities.json").write_text("[]")
    (tmp_path / "data/residents.json").write_text("[{")
    status, output = gta7("restore", "city.json")
    assert status == 1 and "residents.json" in output and "entities.json" not in output
    assert gta7("restore", "city.json", "--overwrite")[0] == 0
    assert holdings(instances) == (PUBLIC, PRIVATE)


def test_an_interrupted_restore_is_finished_by_running_it_again(gta7, instances, archive, github):
    github.write_faults = [None, "read-only token"]
    status, output = gta7("restore", "city.json", **github.environment)
    assert status == 1 and "run it again" in output
    assert gta7("restore", "city.json", **github.environment)[0] == 0
    assert holdings(instances, **github.environment) == (PUBLIC, PRIVATE)


@pytest.mark.parametrize(
    ("spoil", "advice"),
    [
        (lambda text: text[:-40], "city.json is not valid JSON"),
        (lambda text: "", "not a backup"),
        (lambda text: "[]", "not a backup"),
        (lambda text: text.replace('"version": 1', '"version": 2', 1), "Upgrade"),
        (lambda text: text.replace("Sé", "Sá"), "changed after it was written"),
        (lambda text: text.replace("logs/a/b", "../../x"), "impossible name"),
        (lambda text: text.replace('"lexicon"', '"vercel"'), "impossible name"),
        (lambda text: text.replace('"private"', '"other"'), "lacks"),
    ],
)
def test_a_bad_archive_restores_nothing(gta7, instances, archive, spoil, advice):
    archive.write_text(spoil(archive.read_text("utf-8")), "utf-8")
    status, output = gta7("restore", "city.json")
    assert status == 1 and advice in output and holdings(instances) == ({}, {})


def test_an_archive_saved_again_on_windows_restores(gta7, instances, archive):
    archive.write_text(json.dumps(json.loads(archive.read_bytes()), indent=4), "utf-16", newline="\r\n")
    assert gta7("restore", "city.json")[0] == 0 and holdings(instances) == (PUBLIC, PRIVATE)


def test_a_backup_is_whole_or_leaves_the_last_one(gta7, archive, tmp_path):
    before = archive.read_bytes()
    assert "--overwrite" in gta7("backup", "city.json")[1]
    (tmp_path / "source/data/residents.json").write_text("[{")
    status, output = gta7("backup", "city.json", "--overwrite", home=tmp_path / "source")
    assert status == 1 and "residents.json" in output and archive.read_bytes() == before


def test_private_data_is_left_out_only_on_request(gta7, instances, github, tmp_path):
    fill(instances, **github.environment)
    assert "GTA7_SECRET is not the secret" in gta7("backup", "city.json", **github.environment, **NEW_SECRET)[1]
    assert "--public-only" in gta7("backup", "city.json", **github.environment, GTA7_SECRET="")[1]
    assert gta7("backup", "city.json", "--public-only", **github.environment, GTA7_SECRET="")[0] == 0
    assert json.loads((tmp_path / "city.json").read_bytes())["private"] == {}


def test_the_secret_is_changed_by_backup_then_restore(gta7, instances, github):
    fill(instances, **github.environment)
    gta7("backup", "city.json", **github.environment)
    assert "--new-secret" in gta7("restore", "city.json", **github.environment, **NEW_SECRET)[1]
    assert gta7("restore", "city.json", "--new-secret", **github.environment, **NEW_SECRET)[0] == 0
    assert holdings(instances, **github.environment, **NEW_SECRET) == (PUBLIC, PRIVATE)
    assert asyncio.run(failure(instances.private(**github.environment).read("logs/a/b"))).code == "wrong_secret"


def test_a_missing_file_or_folder_is_named(gta7):
    assert gta7("restore", "absent.json") == (1, "gta7: Cannot read absent.json: No such file or directory.\n")
    assert "Cannot write" in gta7("backup", "absent/city.json")[1]
