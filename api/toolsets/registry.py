"""Lists the three toolsets, and all their tools by name."""

from api.toolsets import city, exercise, lessons

TOOLSETS = {toolset.name: toolset for toolset in (city.toolset, lessons.toolset, exercise.toolset)}
TOOLS = {name: tool for toolset in TOOLSETS.values() for name, tool in toolset.tools.items()}
