"""`.tutor/config.json`: what the recruiter writes. Unknown keys are ignored, and so never served."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator
from pydantic_core import ErrorDetails

from store.errors import StoreError
from store.json_text import parse_json
from tutor.exercise.errors import ExerciseError

TUTOR_FOLDER = ".tutor"
CONFIG_FILE = f"{TUTOR_FOLDER}/config.json"
LOG_FILE = f"{TUTOR_FOLDER}/session.log.jsonl"

Text = Annotated[str, StringConstraints(min_length=1)]

_FIXES = {
    "missing": "is missing: add it",
    "string_type": "must be text in double quotes",
    "string_too_short": "is empty: fill it in",
    "too_short": "is empty: add at least one",
    "list_type": "must be a list in [ ]",
    "model_type": "must be an object in { }",
}


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Hints(_Part):
    """Three levels of help, which only get_hint gives."""

    direction: Text | None = Field(None, alias="1", description="Where to look.")
    approach: Text | None = Field(None, alias="2", description="How to go about it.")
    pseudo_code: Text | None = Field(None, alias="3", description="The steps, in words.")

    def by_level(self) -> dict[int, str]:
        texts = (self.direction, self.approach, self.pseudo_code)
        return {level: text for level, text in enumerate(texts, 1) if text}


class Todo(_Part):
    """One thing for the candidate to write."""

    id: Annotated[Text, StringConstraints(strip_whitespace=True)] = Field(
        description="Unique; get_hint and run_tests take it."
    )
    title: Text = Field(description="Put the function's name in it: that is how its marker is found.")
    summary: str | None = Field(None, description="What list_todos says of it. By default, the title.")
    files: list[Text] = Field(description="Where it is written, from the project's folder.")
    test_files: list[Text] = Field([], description="The tests that cover it.")
    hints: Hints | None = Field(None, description="Absent from the candidate's copy.")


class SandboxRules(_Part):
    """Which files the tools may read."""

    allowed_paths: list[Text] | None = Field(
        None,
        description="Files and folders, from the project's folder. "
        "By default, the README and the files that this config names.",
    )
    denied_patterns: list[str] = Field(
        [], description="Parts of a path, in any case, that are refused. node_modules, -solution and /.git/ always are."
    )


class Config(_Part):
    """An interview exercise, saved as .tutor/config.json in the project's folder."""

    exo: Text = Field(description="The exercise's name.")
    stack: str = Field("", description="The technology, such as react, for the log and the report.")
    language: str | None = Field(None, description="The language that the tutor speaks. By default, the candidate's.")
    test_command: Text = Field(description="Runs every test, from the project's folder.")
    test_filter_flag: str | None = Field(
        None, description="What goes before a filter. Needed only when the command does not name its runner."
    )
    test_timeout_seconds: float = Field(120, gt=0, le=3600, description="How long one run may take.")
    api_contract_path: Text = Field("../API.md", description="The document that get_api_contract reads.")
    todos: list[Todo] = Field(min_length=1, description="In the order that the candidate should see.")
    sandbox: SandboxRules = Field(default_factory=SandboxRules)

    @field_validator("todos")
    @classmethod
    def _ids_are_unique(cls, todos: list[Todo]) -> list[Todo]:
        if repeated := [id for id, count in Counter(todo.id for todo in todos).items() if count > 1]:
            raise ValueError(f"has the id {repeated[0]!r} twice: rename one")
        return todos

    @property
    def hint_texts(self) -> list[str]:
        return [text for todo in self.todos if todo.hints for text in todo.hints.by_level().values()]

    @property
    def named_files(self) -> list[str]:
        """The files without which the exercise makes no sense."""
        in_todos = [file for todo in self.todos for file in (*todo.files, *todo.test_files)]
        return ["README.md", self.api_contract_path, *in_todos]

    def todo(self, id: str) -> Todo:
        for todo in self.todos:
            if todo.id == id.strip():
                return todo
        known = ", ".join(todo.id for todo in self.todos)
        raise ExerciseError("not_found", f"There is no TODO {id[:80]!r}. Use one of: {known}.")

    def without_hints(self) -> str:
        public = self.model_dump(exclude={"todos": {"__all__": {"hints"}}}, exclude_unset=True)
        return json.dumps(public, indent=2, ensure_ascii=False) + "\n"


def load_config(file: Path) -> Config:
    try:
        return Config.model_validate(parse_json(file.read_bytes(), str(file)))
    except (FileNotFoundError, NotADirectoryError):
        raise ExerciseError(
            "not_configured",
            f"{file} does not exist. Create it with the keys exo, test_command and todos, or point --project "
            f"(or TUTOR_PROJECT_ROOT) at the folder that holds {TUTOR_FOLDER}.",
        ) from None
    except OSError as error:
        raise ExerciseError("not_configured", f"{file} cannot be read ({error.strerror}). Make it readable.") from None
    except StoreError as error:
        raise ExerciseError("not_configured", str(error)) from None
    except ValidationError as invalid:
        problems = "; ".join(_problem(problem) for problem in invalid.errors()[:8])
        raise ExerciseError("not_configured", f"In {file}, {problems}. config.schema.json lists every key.") from None


def config_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **Config.model_json_schema()}


def _problem(problem: ErrorDetails) -> str:
    """Never quotes the value, which may be a hint."""
    key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in problem["loc"]).lstrip(".")
    fix = _FIXES.get(problem["type"]) or problem["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{key or 'the content'} {fix}"
