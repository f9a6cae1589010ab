"""The notebook's model, agents and tools, for code in its cells.

    from iagent import llm, agent, tools

    llm("Capital of Peru?").text
    agent("Fix the bug in app.py").answer
    tools.read_file(path="app.py").text

Each call is traced, counted, recorded and replayed, as a task is.
"""

from iagent.api import agent, embed, llm
from iagent.definitions import after_tool, before_tool, tool
from iagent.display import quiet as quiet
from iagent.display import show as show
from iagent.errors import AgentError
from iagent.errors import UnknownTool as UnknownTool
from iagent.results import Call, Reply, Result, Run, Usage
from iagent.toolbox import Tool as Tool
from iagent.toolbox import Tools as Tools
from iagent.toolbox import tools

__all__ = [
    "AgentError",
    "Call",
    "Reply",
    "Result",
    "Run",
    "Usage",
    "after_tool",
    "agent",
    "before_tool",
    "embed",
    "llm",
    "tool",
    "tools",
]


def __dir__() -> list[str]:
    """Tab offers what is meant for users, and not the modules behind it."""
    return [*__all__, "quiet", "show"]
