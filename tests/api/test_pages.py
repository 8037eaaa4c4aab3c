"""What needs no browser: the routes' headers, the linker, and the strings."""

import json
import re

import pytest

from api.config.runtimes import PACKAGES
from api.routes import pages
from api.routes.js_bundler import link

SCRIPTS = [path for path in pages.WEB.rglob("*.js") if path.parent.name != "vendor"]


def policy_of(response):
    return dict(part.strip().split(" ", 1) for part in response.headers["content-security-policy"].split(";"))


@pytest.mark.parametrize("path", ["/", "/lesson"])
async def test_a_page_runs_only_its_own_scripts_and_its_assets_revalidate(product, path):
    page = await product.http.get(path)
    assert policy_of(page).items() >= {"default-src": "'none'", "script-src": "'self'"}.items()
    assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assert len(assets) >= 4
    for asset in assets:
        first = await product.http.get(asset)
        again = await product.http.get(asset, headers={"If-None-Match": f"W/{first.headers['etag']}"})
        assert (first.status_code, again.status_code, again.content) == (200, 304, b"")


async def test_the_workers_policy_allows_eval_and_nothing_else(product):
    worker = await product.http.get("/exercise-worker.js")
    assert policy_of(worker) == {"default-src": "'none'", "script-src": "'unsafe-eval'"}


@pytest.mark.parametrize("language", PACKAGES)
async def test_a_runtime_comes_pinned_from_the_cdn_to_the_page_and_never_to_its_worker(product, language):
    name, version = PACKAGES[language]
    assert json.loads((pages.WEB.parent / "package.json").read_text())["devDependencies"][name] == version
    url = (await product.http.post("/api/demo", json={})).json()["runtimeUrls"][language]
    assert url == f"https://cdn.jsdelivr.net/npm/{name}@{version}/"
    assert url in policy_of(await product.http.get("/lesson"))["connect-src"].split()
    worker = policy_of(await product.http.get(f"/workers/{language}.js"))
    assert worker == {"default-src": "'none'", "script-src": "'unsafe-eval' blob:", "worker-src": "'none'"}


def test_the_study_app_loads_nothing_from_the_network():
    document = pages.study_app()
    markup = re.sub(r"(<script[^>]*>).*?</script>", r"\1", document, flags=re.DOTALL)
    assert re.findall(r"<script[^>]*src|<link|url\((?![\"']?data:|%23)|@import", markup) == []
    assert "ui/initialize" in document


def test_no_script_writes_markup_into_the_page():
    sinks = re.compile(r"innerHTML|outerHTML\s*=|insertAdjacentHTML|document\.write")
    assert [path.name for path in SCRIPTS if sinks.search(path.read_text(encoding="utf-8"))] == []


def strings_of(script):
    imported = re.search(r'^import { t } from "(.+)";', script.read_text(encoding="utf-8"), re.MULTILINE)
    return imported and (script.parent / imported[1]).resolve()


@pytest.mark.parametrize("path", sorted(pages.WEB.rglob("strings.js")), ids=lambda path: path.parent.name)
def test_every_string_in_use_is_in_both_languages_with_the_same_blanks(path):
    source = path.read_text(encoding="utf-8")
    if "...SHARED_STRINGS" in source:
        source += (path.parent / "../strings.js").read_text(encoding="utf-8")
    entries = re.findall(r'^  "?([\w.]+)"?: \[\s*"(.+)",\s+"(.+)",?\s*\],$', source, re.MULTILINE)
    assert len(entries) == source.count("],\n")
    code = "".join(script.read_text(encoding="utf-8") for script in SCRIPTS if strings_of(script) == path)
    assert set(re.findall(r'\bt\("([\w.]+)"', code)) <= {key for key, _, _ in entries}
    for key, english, portuguese in entries:
        assert set(re.findall(r"{(\w+)", english)) == set(re.findall(r"{(\w+)", portuguese)), key


def test_a_module_is_linked_once_and_before_those_that_import_it():
    modules = {
        "page/main.js": 'import { a } from "./a.js";\nimport {\n  b,\n} from "../b.js";\nmain();\n',
        "page/a.js": 'import { b } from "../b.js";\nexport async function a() {}\n',
        "b.js": "export const b = 1;\n",
    }
    script = link("page/main.js", modules.get)
    assert re.findall(r"const b = 1|function a|main\(\)", script) == ["const b = 1", "function a", "main()"]


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ('import { b } from "./other.js";', "other.js does not export"),
        ('import { a } from "./main.js";', "import each other"),
        ('import other from "./other.js";', "cannot be linked"),
        ("export let count = 0;", "cannot be linked"),
    ],
)
def test_what_cannot_be_linked_is_an_error_rather_than_a_blank_page(source, complaint):
    with pytest.raises(ValueError, match=complaint):
        link("main.js", {"main.js": source, "other.js": "export const a = 1;\n"}.get)
