"""Finds the exercises that a server offers: one folder with a config, or a folder of such folders."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from tutor.exercise.errors import ExerciseError
from tutor.exercise.normalize import fold
from tutor.exercise.project.config import CONFIG_FILE
from tutor.exercise.project.folder import SAMPLE, Project


@dataclass(frozen=True)
class Catalog:
    projects: list[Project]
    """There is always at least one. Its config may be missing or invalid."""

    @classmethod
    def locate(cls, chosen: Path | None, working_folder: Path) -> Self:
        """Opens the chosen folder, or else the working folder if it has a config, or else the sample."""
        if chosen:
            return cls.open(chosen)
        if os.path.lexists(working_folder / CONFIG_FILE):
            return cls([Project(working_folder.resolve(), "found")])
        return cls([Project(SAMPLE, "sample")])

    @classmethod
    def open(cls, folder: Path) -> Self:
        roots = [folder]
        if not os.path.lexists(folder / CONFIG_FILE):
            roots = sorted(config.parents[1] for config in folder.glob(f"*/{CONFIG_FILE}")) or roots
        return cls([Project(root.resolve(), "chosen") for root in roots])

    @property
    def is_sample(self) -> bool:
        return self.projects[0].origin == "sample"

    def load(self) -> tuple[dict[str, Project], list[ExerciseError]]:
        """Returns the usable exercises by name, and what is wrong with the others. One never blocks another."""
        by_name: dict[str, list[Project]] = {}
        problems = []
        for project in self.projects:
            try:
                by_name.setdefault(project.config.exo, []).append(project)
            except ExerciseError as problem:
                problems.append(problem)
        for name, namesakes in by_name.items():
            if len(namesakes) > 1:
                folders = " and ".join(project.root.name for project in namesakes)
                problems.append(ExerciseError("not_configured", f"{folders} have the same exo, {name!r}. Rename one."))
        return {name: namesakes[0] for name, namesakes in by_name.items() if len(namesakes) == 1}, problems

    def choose(self, name: str | None) -> Project:
        """Returns the exercise that a recruiter means by its `exo` or its folder. A lone exercise needs no name."""
        usable, problems = self.load()
        if not usable:
            raise problems[0]
        wanted = fold(name or "")
        if not wanted and len(self.projects) == 1:
            return self.projects[0]
        if name in usable:
            return usable[name]
        by_folder = {fold(project.root.name): project for project in usable.values()}
        by_exo = {fold(exo): project for exo, project in usable.items()}
        project = by_exo.get(wanted) or by_folder.get(wanted)
        if project:
            return project
        advice = " ".join([f"Set exercise to one of: {', '.join(usable)}.", *map(str, problems)])
        if name and wanted:
            raise ExerciseError("not_found", f"There is no exercise {name[:80]!r}. {advice}")
        raise ExerciseError("invalid", f"There are several exercises. {advice}")
