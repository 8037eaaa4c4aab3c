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
        super().__init__(city.documents, None, city.client.for_strangers(), city.locale, runs_processes=False)
        self._city, self._candidate = city, candidate

    async def entity_index(self) -> tuple[EntityIndex, tuple[str, ...]]:
        index, _ = await self._city.entity_index()
        await self._city.known_tools.load_summaries(index)
        entities = {entity.id: entity for entity in index.enabled if _is_open_to_anyone(entity)}
        trial = EntityIndex({self._candidate.id: self._candidate, **entities}, index.vocabulary, earlier=index)
        self.known_tools.note(self._candidate, await self.client.tools(self._candidate), trial)
        return trial, ()


async def preview_answer(city: City, candidate: Entity, sentence: str) -> Answer:
    async with aclosing(_CityWithCandidate(city, candidate)) as trial:
        return await execute(trial, Question(sentence, limit=ITEMS_SHOWN))


def _is_open_to_anyone(entity: Entity) -> bool:
    return entity.transport != "stdio" and not entity.has_login
