"""Answers a request as the city would if a submitted entity were already in it."""

from contextlib import aclosing

from orchestrator.answer.answer import Answer
from orchestrator.city import City
from orchestrator.orchestrate import execute
from orchestrator.planning.query import Question
from orchestrator.records.entity import Entity
from orchestrator.registry.index import EntityIndex

ITEMS_SHOWN = 3


class _CityWithCandidate(City):
    """Calls entities as it would call strangers, so those that need a credential or a process are left out."""

    def __init__(self, city: City, candidate: Entity) -> None:
        super().__init__(city.documents, city.client.for_strangers(), city.locale, runs_processes=False)
        self._candidate = candidate

    async def directory(self) -> tuple[EntityIndex, tuple[str, ...]]:
        index, _ = await super().directory()
        entities = {entity.id: entity for entity in index.enabled if _is_open_to_anyone(entity)}
        return EntityIndex({self._candidate.id: self._candidate, **entities}, index.vocabulary), ()


async def preview_answer(city: City, candidate: Entity, sentence: str) -> Answer:
    async with aclosing(_CityWithCandidate(city, candidate)) as trial:
        return await execute(trial, Question(sentence, limit=ITEMS_SHOWN))


def _is_open_to_anyone(entity: Entity) -> bool:
    return entity.transport != "stdio" and not entity.credentials
