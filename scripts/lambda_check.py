"""Lints template.yaml, packages the last commit, and invokes the package through AWS's own runtime client."""

import re
import shutil
import tempfile
from pathlib import Path

from scripts.deploy import toolchain
from scripts.deploy.checkout import check_bundle, planted_copy
from scripts.deploy.lambda_events import GATEWAYS
from scripts.deploy.probe import WORD_ONLY, probe_with_word_only, probe_without_settings
from scripts.deploy.runtime_api import instance
from scripts.deploy.verdicts import conclude, expect
from scripts.lambda_package import PACKAGE, package


def check() -> None:
    toolchain.require_deployment_machine()
    linter = toolchain.python_packages("cfn-lint", "cfn-lint==1.64.0") / "cfn-lint"
    python = toolchain.python_packages("awslambdaric", "awslambdaric==4.2.3") / "python"
    with tempfile.TemporaryDirectory() as scratch:
        source, task = planted_copy(Path(scratch)), Path(scratch) / "task"
        shutil.unpack_archive(package(source), task)

        toolchain.run(linter, "template.yaml", cwd=source)
        template = dict(re.findall(r"^ +(\w+): (\S+)$", (source / "template.yaml").read_text(encoding="utf-8"), re.M))
        deployed = template["CodeUri"], template["Runtime"]
        expect(
            deployed == (PACKAGE.as_posix(), f"python{toolchain.PYTHON}"),
            "template.yaml passes cfn-lint and deploys this package",
            deployed,
        )
        check_bundle(task, source, python, libraries=task)

        with instance(python, task, template["Handler"], {}) as invoke:
            for name, gateway in GATEWAYS.items():
                print(name)
                probe_without_settings(gateway.to(invoke), gateway.base_url)
        with instance(python, task, template["Handler"], WORD_ONLY) as invoke:
            gateway = GATEWAYS["Function URL"]
            probe_with_word_only(gateway.to(invoke), gateway.base_url)
    print("The Lambda check passed.")


if __name__ == "__main__":
    conclude(check)
