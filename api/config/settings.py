"""Reads the environment once, into one typed object."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError, field_validator

from api.errors import ApiError

PACKAGE_ROOT = Path(__file__).resolve().parents[2]
CREDENTIAL_PREFIX = "GTA7_ENTITY_"
SECRET_VARIABLES = ("GTA7_", "TUTOR_AGENT_KEY", "OPENAI_API_KEY", "DATABASE_URL")


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, str_strip_whitespace=True)

    hosted: bool
    """Hosted trusts nobody and runs no process; local trusts the one user of the machine."""
    read_only_disk: bool
    environment: SkipValidation[dict[str, str]] = Field(repr=False)
    """It holds other programs' variables too, which need not be valid Unicode."""

    magic_word: str | None = Field(None, alias="GTA7_MAGIC_WORD", repr=False)
    secret: str | None = Field(None, alias="GTA7_SECRET", min_length=32, repr=False)

    chosen_data_dir: Path | None = Field(None, alias="GTA7_DATA_DIR")
    chosen_private_dir: Path | None = Field(None, alias="TUTOR_DATA_DIR")
    entities_file: Path | None = Field(None, alias="GTA7_ENTITIES_FILE")
    residents_file: Path | None = Field(None, alias="GTA7_RESIDENTS_FILE")
    submissions_file: Path | None = Field(None, alias="GTA7_SUBMISSIONS_FILE")
    github_token: str | None = Field(None, alias="GTA7_GITHUB_TOKEN", repr=False)
    github_repo: str | None = Field(None, alias="GTA7_GITHUB_REPO", pattern=r"^[\w.-]+/[\w.-]+$")
    github_branch: str | None = Field(None, alias="GTA7_GITHUB_BRANCH")
    github_api_url: str = Field("https://api.github.com", alias="GTA7_GITHUB_API_URL", pattern=r"^https?://")
    database_url: str | None = Field(None, alias="DATABASE_URL", repr=False)

    tool_timeout_ms: int = Field(8000, alias="GTA7_TOOL_TIMEOUT_MS", gt=0)
    booking_timeout_ms: int = Field(20_000, alias="GTA7_BOOKING_TIMEOUT_MS", gt=0, le=3_600_000)
    allow_private: bool = Field(alias="GTA7_ALLOW_PRIVATE")
    timezone: ZoneInfo = Field("America/Sao_Paulo", alias="GTA7_TIMEZONE", validate_default=True)
    currency: str = Field("BRL", alias="GTA7_CURRENCY", pattern=r"^[A-Z]{3}$")
    public_url: str | None = Field(None, alias="GTA7_PUBLIC_URL", pattern=r"^https?://")
    image_origins: str = Field("", alias="GTA7_IMAGE_ORIGINS", pattern=r"^(https?://[\w*.:-]+/?([,\s]+|$))*$")
    """A chat may load items' pictures from these origins, which are separated by commas."""
    proxies: int = Field(alias="GTA7_TRUSTED_PROXIES", ge=0)
    """This many proxies of ours append to `X-Forwarded-For`."""

    port: int = Field(8000, alias="TUTOR_PORT", ge=0, le=65535)
    runtimes_url: str | None = Field(None, alias="TUTOR_RUNTIMES_URL", pattern=r"^https?://[\w.:\[\]-]+(/\S*)?$")
    project_root: Path | None = Field(None, alias="TUTOR_PROJECT_ROOT")
    agent: Literal["none", "luna", "compatible"] = Field("none", alias="TUTOR_AGENT")
    agent_url: str | None = Field(None, alias="TUTOR_AGENT_URL", pattern=r"^https?://")
    agent_model: str | None = Field(None, alias="TUTOR_AGENT_MODEL")
    agent_key: str | None = Field(None, alias="TUTOR_AGENT_KEY", repr=False)
    openai_key: str | None = Field(None, alias="OPENAI_API_KEY", repr=False)

    @field_validator(
        "chosen_data_dir", "chosen_private_dir", "entities_file", "residents_file", "submissions_file", "project_root"
    )
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()

    @field_validator("public_url", "github_api_url", "agent_url", "runtimes_url")
    @classmethod
    def _without_final_slash(cls, url: str) -> str:
        return url.rstrip("/")

    @classmethod
    def load(cls, *, hosted: bool, environment: Mapping[str, str] | None = None, **flags: str | None) -> Self:
        """A blank variable is an unset one. `flags` are variables that the command line overrides."""
        environment = {
            **(os.environ if environment is None else environment),
            **{name: value for name, value in flags.items() if value is not None},
        }
        given = {name: value.strip() for name, value in environment.items() if value.strip()}
        defaults: dict[str, Any] = {"GTA7_ALLOW_PRIVATE": not hosted, "GTA7_TRUSTED_PROXIES": int("VERCEL" in given)}
        owner, slug = given.get("VERCEL_GIT_REPO_OWNER"), given.get("VERCEL_GIT_REPO_SLUG")
        if owner and slug:
            defaults["GTA7_GITHUB_REPO"] = f"{owner}/{slug}"
        read_only = "VERCEL" in given or "AWS_LAMBDA_FUNCTION_NAME" in given
        try:
            return cls.model_validate(
                {**defaults, **given, "hosted": hosted, "read_only_disk": read_only, "environment": environment}
            )
        except ValidationError as invalid:
            problems = "; ".join(f"{problem['loc'][0]}: {problem['msg']}" for problem in invalid.errors())
            raise ApiError("bad_settings", f"Fix these environment variables. {problems}.") from None

    @property
    def in_checkout(self) -> bool:
        return (PACKAGE_ROOT / "data" / "entities.json").is_file()

    @property
    def data_dir(self) -> Path:
        """Returns the folder of the public files."""
        return self.chosen_data_dir or (PACKAGE_ROOT / "data" if self.in_checkout else _user_folder() / "city")

    @property
    def private_dir(self) -> Path:
        return self.chosen_private_dir or (PACKAGE_ROOT / ".data" if self.in_checkout else _user_folder() / "private")

    @property
    def entity_credentials(self) -> dict[str, str]:
        return {name: value.strip() for name, value in self.environment.items() if name.startswith(CREDENTIAL_PREFIX)}

    @property
    def child_environment(self) -> dict[str, str]:
        """Returns the environment for a process that we start, which holds none of our secrets."""
        return {name: value for name, value in self.environment.items() if not name.startswith(SECRET_VARIABLES)}


def _user_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("gta7-city", appauthor=False)
