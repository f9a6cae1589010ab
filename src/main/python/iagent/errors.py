"""The exceptions that a cell's code may catch. A traceback names them as users import them."""


class AgentError(RuntimeError):
    """A request to the model, a task or a call could not be made or finished."""

    __module__ = "iagent"


class UnknownTool(AgentError, KeyError, AttributeError):
    """There is no tool of that name."""

    __module__ = "iagent"
    __str__ = Exception.__str__  # KeyError's would put the message in quotes.
