"""The programs. Each is a cell that asks QUESTION, offers the tool add, and gives the answer.

Those in Java ask twice, the second time for a stream.
"""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from frameworks.environments import environment_of
from frameworks.lesson import Lesson, fetch_libraries
from shared.scripted_model import call, say, task

ANSWER = "It is 5555."
QUESTION = task(call("add", a=1234, b=4321), say(ANSWER))
BEFORE = f'''QUESTION = {QUESTION!r}
NUMBER = {{"type": "integer"}}
SCHEMA = {{"type": "object", "properties": {{"a": NUMBER, "b": NUMBER}}, "required": ["a", "b"]}}
answer, sums = None, []

def add(a: int, b: int) -> int:
    """Adds two numbers.

    Args:
        a: The first.
        b: The second.
    """
    sums.append(a + b)
    return a + b
'''
AFTER = f"assert (answer, sums) == ({ANSWER!r}, [5555]), (answer, sums)"
JAVA_BEFORE = f"""var QUESTION = {json.dumps(QUESTION)};
var sums = new CopyOnWriteArrayList<Integer>();
int sum(int a, int b) {{ sums.add(a + b); return a + b; }}"""
JAVA_AFTER = f"""var got = answer + " " + streamed + " " + sums;
if (!got.equals("{ANSWER} {ANSWER} [5555, 5555]")) throw new AssertionError(got);"""
FOLDER = Path(__file__).with_name("programs")


@dataclass(frozen=True)
class Program:
    name: str
    title: str
    package: str

    def release(self) -> str:
        return f"{self.package} {environment_of(self.package).releases[self.package]}"

    def install(self) -> None:
        environment_of(self.package).install()

    @property
    def cells(self) -> list[str]:
        """The last one fails unless the tool ran and the model's answer arrived."""
        return [BEFORE, (FOLDER / f"{self.name}.ipy").read_text(), AFTER]

    def lesson(self, kernels: Path) -> Lesson:
        return Lesson(kernels / "iagent-python", environment_of(self.package).variables, self.cells)


class JavaProgram(Program):
    @property
    def code(self) -> str:
        return (FOLDER / f"{self.name}.jsh").read_text()

    def release(self) -> str:
        [version] = re.findall(rf"%maven \S+:{self.package}:(\S+)", self.code)
        return f"{self.package} {version}"

    def install(self) -> None:
        fetch_libraries("\n".join(re.findall("(?m)^%maven .*", self.code)))

    @property
    def cells(self) -> list[str]:
        return [JAVA_BEFORE, self.code, JAVA_AFTER]

    def lesson(self, kernels: Path) -> Lesson:
        return Lesson(kernels / "iagent-java", {}, self.cells)


PROGRAMS = {
    program.name: program
    for program in (
        Program("openai-chat", "OpenAI's client, on Chat Completions", "openai"),
        Program("openai-responses", "OpenAI's client, on Responses", "openai"),
        Program("typed-address", "OpenAI's client, with DeepSeek's address typed in", "openai"),
        Program("anthropic", "Anthropic's client", "anthropic"),
        Program("google-genai", "Google's client", "google-genai"),
        Program("huggingface", "Hugging Face's `InferenceClient`", "huggingface_hub"),
        Program("litellm", "LiteLLM", "litellm"),
        Program("langchain", "LangChain's `create_agent`", "langchain"),
        Program("langgraph", "LangGraph", "langgraph"),
        Program("openai-agents", "OpenAI Agents SDK", "openai-agents"),
        Program("pydantic-ai", "Pydantic AI", "pydantic-ai-slim"),
        Program("smolagents", "smolagents, on `InferenceClientModel`", "smolagents"),
        Program("autogen", "AutoGen", "autogen-agentchat"),
        Program("crewai", "CrewAI", "crewai"),
        Program("agent-framework", "Microsoft Agent Framework", "agent-framework-core"),
        Program("llamaindex", "LlamaIndex", "llama-index-core"),
        JavaProgram("openai-java", "OpenAI's client for Java", "openai-java"),
        JavaProgram("anthropic-java", "Anthropic's client for Java", "anthropic-java"),
        JavaProgram("langchain4j", "LangChain4j's `AiServices`", "langchain4j"),
        JavaProgram("spring-ai", "Spring AI's `ChatClient`", "spring-ai-bom"),
    )
}
