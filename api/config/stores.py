"""Chooses the back end of each store. Opening does no I/O and never fails: a missing setting is refused on use."""

from functools import partial
from weakref import WeakValueDictionary

from api.config.settings import PACKAGE_ROOT, Settings
from store.backends.base import Backend, Unconfigured
from store.backends.encrypted import Encrypted
from store.backends.files import Files
from store.backends.github.folder import GitHubFolder
from store.backends.github.records_branch import DefaultRecordsFolder
from store.backends.github.repository import Repository
from store.backends.github.stale_reads import StaleReadGuard
from store.backends.postgres import Postgres
from store.documents import Documents
from store.json_text import Json, parse_json
from store.timing import ON_FILES, ON_GITHUB, ON_POSTGRES

PRIVATE_BRANCH = "gta7-data"

_TIMINGS = {"files": ON_FILES, "github": ON_GITHUB, "postgres": ON_POSTGRES}
_NO_REPOSITORY = Unconfigured("github", "GTA7_GITHUB_TOKEN is set, so set GTA7_GITHUB_REPO too, as owner/name.")
_NO_SECRET = Unconfigured(
    "github",
    "Private data is encrypted before it goes to GitHub. "
    "Set GTA7_SECRET to 32 or more random characters, or set DATABASE_URL.",
)

# The public and the private store spend one quota, so they share one client.
_repositories: WeakValueDictionary[tuple[str, str, str], Repository] = WeakValueDictionary()


def open_public(settings: Settings, *, seeded: bool = True) -> Documents:
    """Opens the public store. A document that was never stored starts from the bundled one, unless `seeded` is off."""
    backend = _public_backend(settings)
    from_checkout = backend.kind != "files" and settings.in_checkout
    seed = partial(_bundled, from_checkout=from_checkout) if seeded else None
    return Documents(backend, _TIMINGS[backend.kind], seed)


def open_private(settings: Settings) -> Documents:
    backend = _private_backend(settings)
    return Documents(backend, _TIMINGS[backend.kind].uncached())


def _public_backend(settings: Settings) -> Backend:
    if settings.github_token:
        repository = _repository(settings)
        if repository is None:
            return _NO_REPOSITORY
        if settings.github_branch:
            return StaleReadGuard(GitHubFolder(repository, settings.github_branch, "data"), ON_GITHUB)
        return StaleReadGuard(DefaultRecordsFolder(repository), ON_GITHUB)
    if settings.database_url:
        return Postgres(settings.database_url, "public")
    paths = {
        "entities": (settings.entities_file, "GTA7_ENTITIES_FILE"),
        "residents": (settings.residents_file, "GTA7_RESIDENTS_FILE"),
        "submissions": (settings.submissions_file, "GTA7_SUBMISSIONS_FILE"),
    }
    return Files(
        settings.data_dir,
        "GTA7_DATA_DIR",
        moved={name: (path, setting) for name, (path, setting) in paths.items() if path},
        read_only=_read_only(settings, "GTA7_GITHUB_TOKEN"),
    )


def _private_backend(settings: Settings) -> Backend:
    if settings.database_url:
        return Postgres(settings.database_url, "private")
    if not settings.github_token:
        read_only = _read_only(settings, "GTA7_GITHUB_TOKEN and GTA7_SECRET")
        return Files(settings.private_dir, "TUTOR_DATA_DIR", private=True, read_only=read_only)
    repository = _repository(settings)
    if repository is None:
        return _NO_REPOSITORY
    if not settings.secret:
        return _NO_SECRET
    return StaleReadGuard(Encrypted(GitHubFolder(repository, PRIVATE_BRANCH, "private"), settings.secret), ON_GITHUB)


def _repository(settings: Settings) -> Repository | None:
    if not (settings.github_repo and settings.github_token):
        return None
    address = (settings.github_repo, settings.github_token, settings.github_api_url)
    return _repositories.setdefault(address, Repository(*address))


def _read_only(settings: Settings, for_github: str) -> str | None:
    if not settings.read_only_disk:
        return None
    return f"This host's disk is read-only. Set {for_github} to store in GitHub, or DATABASE_URL to store in Postgres."


def _bundled(name: str, *, from_checkout: bool) -> Json:
    path = PACKAGE_ROOT / "data" / f"{name}.json"
    if from_checkout and path.is_file():
        return parse_json(path.read_bytes(), f"The bundled data/{path.name}")
    if name == "entities":
        from demo_entities.city import ENTITIES

        return ENTITIES
    return None
