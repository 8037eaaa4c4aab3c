"""The three families of tools."""

from api.toolsets import city, exercise, lessons

FAMILIES = {family.name: family for family in (city.family, lessons.family, exercise.family)}
TOOLS = {name: tool for family in FAMILIES.values() for name, tool in family.tools.items()}
