"""Says where a browser downloads Python and SQLite from. They are too large for a serverless function's reply."""

from urllib.parse import urlsplit

from api.config.settings import Settings

PUBLIC_CDN = "https://cdn.jsdelivr.net/npm"
# Each language's npm package. package.json pins the same versions, for the tests and for a copy of one's own.
PACKAGES = {"python": ("pyodide", "314.0.8"), "sql": ("@sqlite.org/sqlite-wasm", "3.55.0-build1")}


def runtime_urls(settings: Settings) -> dict[str, str]:
    """Returns the address of each language's package. One's own copy is laid out as a node_modules folder."""
    if settings.runtimes_url:
        return {language: f"{settings.runtimes_url}/{name}/" for language, (name, _) in PACKAGES.items()}
    return {language: f"{PUBLIC_CDN}/{name}@{version}/" for language, (name, version) in PACKAGES.items()}


def runtime_sources(settings: Settings) -> str:
    """Returns the sources that a content security policy needs for those addresses."""
    if settings.runtimes_url:
        address = urlsplit(settings.runtimes_url)
        return f"{address.scheme}://{address.netloc}"
    return " ".join(runtime_urls(settings).values())
