"""Fixtures that put a test on each back end.

`backend` runs a test three times, and is the environment that selects each: `start(**backend)`.
"""

import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.store.github import FakeGitHub

KINDS = ("files", "github", "postgres")


@pytest.fixture
def bundled(tmp_path_factory, monkeypatch):
    """The folder that a remote store starts from, emptied: a real city keeps its records in the checkout's."""
    root = tmp_path_factory.mktemp("checkout")
    monkeypatch.setattr("api.config.stores.PACKAGE_ROOT", root)
    (root / "data").mkdir()
    return root / "data"


@pytest.fixture
def github(bundled):
    with FakeGitHub() as github:
        yield github


@pytest.fixture(scope="session")
def postgres_server():
    """The URL, without a database, of a scratch server."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        pytest.skip("Postgres is not installed: no initdb on PATH or under /usr/lib/postgresql")
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:

        def run(program, *arguments):
            command = [Path(initdb).resolve().with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=town", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()
        options = f"-h 127.0.0.1 -p {port} -F -N 400 -c unix_socket_directories="
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", options)
        yield f"postgresql://town@127.0.0.1:{port}"
        run("pg_ctl", "stop", "--wait", "--mode=immediate")


@pytest.fixture
def database_url(postgres_server, bundled):
    """An empty database."""
    import psycopg

    url = f"{postgres_server}/postgres"
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute("DROP TABLE IF EXISTS gta7_documents")
    return url


@pytest.fixture
def environment_for(request):
    def environment_for(kind):
        if kind == "github":
            return request.getfixturevalue("github").environment
        return {"DATABASE_URL": request.getfixturevalue("database_url")} if kind == "postgres" else {}

    return environment_for


@pytest.fixture(params=KINDS)
def backend(request, environment_for):
    return environment_for(request.param)
