import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.tutor.exercise.shop import SOURCE, build, log_of, python, write
from tutor.exercise.project.folder import SAMPLE, Project
from tutor.exercise.running.command import build_command
from tutor.exercise.running.process import run_process
from tutor.exercise.source.ownership import TestIndex

FILES = {
    "src/[id].test.ts": "it('route', () => {});",
    "src/twin.test.ts": "it('route', () => {});",
    "src/StockTest.java": "class StockTest { @Nested class Empty { @Test void sellsNothing() {} } }",
    "src/tests/test_cart.py": "class Cart:\n    def test_panier_vide(self): ...\n",
    "src/CartTest.java": "class CartTest { @Test void rejectsNegative() {} }",
}


@pytest.mark.parametrize(
    ("command", "flag", "filter", "expected"),
    [
        ("npm test", "--", "price", "npm test -- src/price.test.ts"),
        ("npm test", "--", "src/price.ts", "npm test -- src/price.test.ts"),
        ("npm test -- --run", "--", "price.test.ts", "npm test -- --run src/price.test.ts"),
        ("npm test", "--", "arrondi (1.5)", r"npm test -- -t 'arrondi \(1\.5\)'"),
        ("npm test", "--", "gere l'arr", r"""npm test -- -t "formatPrice.*gère l'arrondi \(1\.5\)" """),
        ("npm test", "--", "accepte 2 €", "npm test -- -t 'formatPrice.*accepte .* €'"),
        ("npm test", "--", "route", "npm test -- -t route"),
        ("npm test", "--", "src/twin.test.ts > route", "npm test -- src/twin.test.ts -t route"),
        ("pnpm test", "--", "a; b", "pnpm test -t 'a; b'"),
        ("npx vitest run src", "--", "price", "npx vitest run src/price.test.ts"),
        ("jest", None, "src/[id].test.ts", r"jest 'src/[\[]id[\]].test.ts'"),
        ("pytest --cov src src", "-k", "test_cart.py", "pytest --cov src src/tests/test_cart.py"),
        ("pytest", "-k", "panier vide", "pytest -k 'Cart and test_panier_vide'"),
        ("pytest", "-k", "slow and not db", "pytest -k 'slow and not db'"),
        ("pytest", "-k", "un cas (1)", "pytest -k 'un and cas and 1'"),
        ("pytest", None, "test_cart.py::Cart::test_x[1]", "pytest src/tests/test_cart.py::Cart::test_x[1]"),
        ("python src/manage.py test", "", "test_cart.py", "python src/manage.py test tests.test_cart"),
        ("python manage.py test", "", "panier vide", "python manage.py test -k *test_cart.Cart.test_panier_vide"),
        (
            "python -m unittest discover -s src",
            "",
            "test_cart.py",
            "python -m unittest discover -s src -k *test_cart.*",
        ),
        ("./mvnw test", "-Dtest=", "CartTest.java", "./mvnw test -Dtest=CartTest"),
        ("mvn test", None, "rejects negative", "mvn test -Dtest=CartTest#rejectsNegative"),
        ("mvn test", None, "StockTest.java", "mvn test -Dtest=StockTest,StockTest$Empty"),
        ("mvn test", None, "sells nothing", "mvn test -Dtest=StockTest$Empty#sellsNothing"),
        ("go test ./...", "-run", "Remise", "go test ./... -run Remise"),
    ],
)
def test_a_filter_is_put_as_its_runner_wants_it(tmp_path, command, flag, filter, expected):
    project = Project(build(tmp_path, FILES, test_command=command, test_filter_flag=flag), "chosen")
    assert build_command(project, TestIndex(project), filter).arguments == shlex.split(expected)


def test_mocha_is_not_given_the_options_of_vitest(tmp_path):
    files = {"package.json": '{"scripts": {"test": "mocha -R tap"}}'}
    project = Project(build(tmp_path, files, test_command="npm test", test_filter_flag=None), "chosen")
    assert build_command(project, TestIndex(project), "price").arguments == ["npm", "test"]


@pytest.mark.parametrize(
    "filter",
    [
        "--config=x",
        " -t",
        "@.tutor/config.json",
        "a\nb",
        ".tutor/config.json",
        "../shop-solution/price.ts",
        "src-private",
        "/",
    ],
)
async def test_a_filter_that_is_an_option_or_leaves_the_sandbox_runs_nothing(shop, filter):
    product = shop(test_command=python("open('ran', 'w')"), test_filter_flag="")
    assert (await product.refusal("run_tests", filter=filter))["code"] in ("invalid", "forbidden")
    assert not (product.root / "ran").exists()


@pytest.mark.parametrize("prefix", ["", "cd src && A=1 "])
async def test_a_filter_is_one_argument_even_when_the_command_needs_a_shell(shop, prefix):
    filter = "a b\"; $(echo c) `echo d` 'e"
    product = shop(test_command=prefix + python("import sys, json; print(json.dumps(sys.argv))"), test_filter_flag="")
    assert json.loads((await product.call("run_tests", filter=filter))["tail"])[1:] == [filter]


async def test_the_run_sees_ci_and_none_of_our_secrets(shop):
    tail = (await shop(test_command=python("import os; print(*os.environ)")).call("run_tests"))["tail"]
    assert "CI" in tail.split()
    assert "GTA7_" not in tail


async def test_a_test_that_prints_the_config_shows_no_hint(shop):
    command = python("import json; print(json.load(open('.tutor/config.json'))['todos'][0]['hints']['3'])")
    product = shop(test_command=command)
    assert (await product.call("run_tests"))["tail"] == "[hint withheld]"


async def test_a_local_server_trusts_only_its_own_run_and_its_own_disk(shop):
    product = shop(test_command=python("print('1 failed in 0.1s'); exit(1)"))
    run = await product.call("run_tests", output="9 passed in 0.1s", exit=0)
    assert (run["status"], run["exit"], run["source"], "not used" in run["note"]) == ("failed", 1, "run", True)
    review = await product.call("review_my_code", file="src/price.ts", content="mine")
    assert (review["content"], "not used" in review["note"]) == (SOURCE, True)


async def test_a_missing_program_is_named(shop):
    message = (await shop(test_command="no-such-runner -q").refusal("run_tests"))["message"]
    assert "no-such-runner" in message
    assert "test_command" in message


async def test_the_time_limit_gives_an_error(shop):
    run = await shop(test_command=python("import time; time.sleep(60)"), test_timeout_seconds=0.1).call("run_tests")
    assert (run["status"], run["timed_out"], run["exit"], run["passing"]) == ("error", True, None, None)


async def test_a_child_that_outlives_the_runner_is_ended(tmp_path):
    os.mkfifo(tmp_path / "held")
    watch = os.open(tmp_path / "held", os.O_RDONLY | os.O_NONBLOCK)

    async def progress(*_): ...

    finished = await run_process(["sh", "-c", "exec 3>held; sleep 600 & echo done"], tmp_path, os.environ, 60, progress)
    os.set_blocking(watch, True)
    assert (finished.output, finished.exit) == ("done\n", 0)
    assert os.read(watch, 1) == b""  # the end of the pipe: nobody holds it any more
    os.close(watch)


async def test_real_pytest_runs_with_each_kind_of_filter(shop):
    files = {
        "src/test_price.py": "def test_gere_l_arrondi(): assert 1 == 2\ndef test_milliers(): pass\n",
        "src/test_cart.py": "def test_vide(): pass\n",
    }
    todos = [{"id": "price", "title": "price", "files": [], "test_files": ["src/test_price.py"]}]
    command = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -p no:cacheprovider"
    product = shop(files, todos=todos, test_command=command)
    for filter, counts in {"price": (1, 1), "src/test_cart.py": (1, 0), "gère l'arrondi": (0, 1)}.items():
        run = await product.call("run_tests", filter=filter)
        assert (run["passing"], run["failing"], run["source"]) == (*counts, "run")
    assert run["failures"] == [{"name": "src/test_price.py::test_gere_l_arrondi", "error": "assert 1 == 2"}]
    assert log_of(product.root)[-1].items() >= {"tool": "run_tests", "exit": 1, "passing": 0, "failing": 1}.items()


async def test_the_sample_works_with_no_set_up_and_writes_nothing_beside_itself(product):
    before = sorted(SAMPLE.rglob("*"))
    todos = (await product.call("list_todos"))["todos"]
    assert len(todos) == 3
    for todo in todos:
        assert "# TODO" in (SAMPLE / todo["file"]).read_text().splitlines()[todo["line"] - 1]
        assert len({(await product.call("get_hint", todo_id=todo["id"], level=n))["hint"] for n in (1, 2, 3)}) == 3
    assert "block_price" in (await product.call("get_api_contract", endpoint="/api/tariff"))["text"]
    assert (await product.call("run_tests", filter="ride_fare"))["failing"] == 4
    assert sorted(SAMPLE.rglob("*")) == before


SOLUTION = {
    "bikes/rides.py": """
def format_duration(seconds):
    hours, minutes = divmod(-(-seconds // 60), 60)
    return f"{hours} h {minutes:02} min" if hours else f"{minutes} min"
def ride_fare(seconds, t):
    blocks = -(-max(0, seconds - 60 * t["free_minutes"]) // (60 * t["block_minutes"]))
    return min(t["cap"], t["unlock"] + blocks * t["block_price"])
""",
    "bikes/stations.py": """
def best_station(stations, riders=1):
    fit = sorted((s["metres"], -s["bikes"], s["id"]) for s in stations if s["open"] and s["bikes"] >= riders)
    return fit[0][2] if fit else None
""",
}


async def test_following_the_samples_hints_passes_its_tests(tmp_path, start):
    write(copy := Path(shutil.copytree(SAMPLE, tmp_path / "copy")), SOLUTION)
    run = await start(TUTOR_PROJECT_ROOT=str(copy)).call("run_tests")
    assert (run["status"], run["passing"]) == ("passed", 12)
