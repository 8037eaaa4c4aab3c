"""Which exercise is served: the folder that was chosen, else the working folder if it has a config, else the sample."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

from tutor.exercise.errors import ExerciseError
from tutor.exercise.project.config import CONFIG_FILE, Config, load_config
from tutor.exercise.project.sandbox import Sandbox

SAMPLE = Path(__file__).resolve().parents[1] / "sample"


@dataclass(frozen=True)
class Project:
    """The config is read when first needed, so that a caller can be turned away before any of it is."""

    root: Path
    origin: Literal["chosen", "found", "sample"]
    """A config that was merely found may have come with any cloned repository, so it is not trusted."""

    @classmethod
    def locate(cls, chosen: Path | None, working_folder: Path) -> Self:
        if chosen:
            return cls(chosen.resolve(), "chosen")
        if os.path.lexists(working_folder / CONFIG_FILE):
            return cls(working_folder.resolve(), "found")
        return cls(SAMPLE, "sample")

    @cached_property
    def config(self) -> Config:
        return load_config(self.own_file(CONFIG_FILE))

    @cached_property
    def sandbox(self) -> Sandbox:
        return Sandbox(self.root, self.config, confined=self.origin == "found")

    def own_file(self, name: str) -> Path:
        """The config or the log, which a link must not carry out of a folder that nobody chose."""
        file = self.root / name
        if self.origin == "found" and not Path(os.path.realpath(file)).is_relative_to(self.root):
            raise ExerciseError(
                "forbidden", f"{name} is a link out of {self.root}. If you trust that folder, pass it to --project."
            )
        return file
