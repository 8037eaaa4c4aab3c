import os

import pytest

from api.cli import main
from tests.store.instances import Instances
from tests.support.product import environment_in


@pytest.fixture
def instances(tmp_path):
    return Instances(tmp_path)


@pytest.fixture
def gta7(tmp_path, monkeypatch, capsys):
    """Runs a command in this process; returns its status and all that it printed."""
    monkeypatch.chdir(tmp_path)

    def gta7(*words, home=tmp_path, **environment):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", environment_in(home, **environment))
            status = main(words)
        return status, "".join(capsys.readouterr())

    return gta7
