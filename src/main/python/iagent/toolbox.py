"""The notebook's tools, as objects that code can call."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from iagent import calls
from iagent.channel import Json
from iagent.errors import AgentError, UnknownTool
from iagent.results import Result


class Tool:
    """One of the notebook's tools. Call it with its arguments by name."""

    def __init__(self, name: str, description: str, schema: Json) -> None:
        self.name = self.__name__ = name
        self.description = description
        self.schema = schema
        parameters = schema.get("properties", {}).items()
        lines = [f"    {key}: {entry.get('description', '')}" for key, entry in parameters]
        self.__doc__ = "\n".join([description, "", "Args:", *lines]) if lines else description

    def __call__(self, /, *values: Any, **arguments: Any) -> Result:
        names = [name for name in self.schema.get("properties", {}) if name not in arguments]
        if len(values) > len(names):
            raise TypeError(f"{self.name} takes its arguments by name.")
        arguments |= {names[place]: value for place, value in enumerate(values)}
        return Result(**calls.ask("tool", name=self.name, arguments=arguments))

    async def aio(self, /, *values: Any, **arguments: Any) -> Result:
        """Calls the tool while other tasks go on."""
        return await calls.beside_the_loop(lambda: self(*values, **arguments))

    def __repr__(self) -> str:
        return f"<tool {self.name}({', '.join(self.schema.get('properties', {}))})>"


class Tools:
    """All the notebook's tools: `tools.read_file(path="a.txt")`, or `tools["read_file"](...)`."""

    def __getitem__(self, name: str) -> Tool:
        try:
            return Tool(**calls.ask("tools", name=str(name))[0])
        except AgentError as error:
            kind = UnknownTool if str(error).startswith("There is no tool") else AgentError
            raise kind(str(error)) from None

    def __getattr__(self, name: str) -> Tool:
        if name.startswith("_"):
            raise AttributeError(name)
        return self[name]

    def __iter__(self) -> Iterator[Tool]:
        return (Tool(**each) for each in calls.ask("tools"))

    def __contains__(self, name: object) -> bool:
        return name in dir(self)

    def __dir__(self) -> list[str]:
        return [each.name for each in self]

    def __repr__(self) -> str:
        return f"<tools: {', '.join(dir(self))}>"

    def __reduce__(self) -> str:
        return "tools"


tools = Tools()
