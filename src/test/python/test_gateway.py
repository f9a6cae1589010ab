"""The providers' own clients, and frameworks, on the notebook's model and on its recordings."""

import json
import threading

import pytest
from fake_model import Reply, call

ADD = call("add", a=1, b=2)
SET_UP = """%config gateway=on network=off
import openai, anthropic
SCHEMA = {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}
def add(a: int, b: int) -> int:
    "Adds."
    return a + b
"""
OPENAI = """messages = [{"role": "user", "content": "OpenAI: 1 + 2?"}]
function = {"name": "add", "parameters": SCHEMA}
ask = dict(model="gpt-4o", tools=[{"type": "function", "function": function}])
with openai.OpenAI().chat.completions.stream(messages=messages, **ask) as stream:
    said = stream.get_final_completion().choices[0].message
[c] = said.tool_calls
messages += [said, {"role": "tool", "tool_call_id": c.id, "content": c.function.arguments}]
whole = await openai.AsyncOpenAI().chat.completions.create(messages=messages, **ask)
whole.choices[0].message.content
"""
ANTHROPIC = """messages = [{"role": "user", "content": "Anthropic: 1 + 2?"}]
ask = dict(model="claude", max_tokens=99, system="Add.")
ask["tools"] = [{"name": "add", "input_schema": SCHEMA}]
said = anthropic.Anthropic().messages.create(messages=messages, **ask)
assert said.stop_reason == "tool_use"
[use] = said.content
result = {"type": "tool_result", "tool_use_id": use.id, "content": str(add(**use.input))}
messages += [{"role": "assistant", "content": said.content}, {"role": "user", "content": [result]}]
async with anthropic.AsyncAnthropic().messages.stream(messages=messages, **ask) as stream:
    said = await stream.get_final_message()
said.content[0].text
"""
SMOLAGENTS = """from smolagents import CodeAgent, OpenAIServerModel
CodeAgent(tools=[], model=OpenAIServerModel("gpt-4o")).run("smolagents: 1 + 2?")
"""
LANGGRAPH = """from langchain_openai import ChatOpenAI
from langgraph.prebuilt import create_react_agent
graph = create_react_agent(ChatOpenAI(model="gpt-4o", streaming=True), [add])
(await graph.ainvoke({"messages": "LangGraph: 1 + 2?"}))["messages"][-1].content
"""
CODE = ("<code>import time; print(time.time())</code>", "<code>final_answer('It is 3.')</code>")
POST = """import http.client, os, urllib.parse
def post(path, body, root=None):
    address = urllib.parse.urlsplit(os.environ["ANTHROPIC_BASE_URL"])
    link = http.client.HTTPConnection(address.netloc)
    link.request("POST", (root or address.path) + path, body, {"Authorization": "Bearer any"})
    response = link.getresponse()
    print(response.status, response.read().decode())
"""


@pytest.fixture(scope="module")
def gateway(notebook):
    assert notebook.run("import os; 'OPENAI_BASE_URL' in os.environ").value == "False"
    notebook.run("%config gateway=on\nimport openai, anthropic\n" + POST)
    return notebook


def test_clients_and_frameworks_are_recorded_and_then_replayed(start_notebook, model):
    cells = (OPENAI, ANTHROPIC, SMOLAGENTS, LANGGRAPH)
    thoughtful = Reply(calls=ADD.calls, thinking="Let me add.")
    model.will(ADD, "It is 3.", thoughtful, "It is 3.", *CODE, ADD, "It is 3.")
    for env, magic in ((model.env, "%record"), ({}, "%replay")):
        kernel = start_notebook(env)
        kernel.run(f"{magic} r.jsonl\n{SET_UP}")
        results = [kernel.run(cell) for cell in cells]
        assert [result.value for result in results] == ["'It is 3.'"] * 4
        assert "in place of gpt-4o" in results[0].text
        assert len(model.requests) == 8
    assert {request["model"] for request in model.requests} == {"fake"}
    assert model.sent("tool", 3) == model.sent("tool", 7) == ["3"]
    assert model.requests[3]["messages"][2]["reasoning_content"] == "Let me add."
    assert "differs from the recording" in results[2].text


def test_text_streams_as_it_comes(gateway, shared_model):
    held = threading.Event()
    shared_model.will(Reply("One,", hold=held, rest=" two."))
    sent = gateway.send("""for chunk in openai.OpenAI().chat.completions.create(
    model="any", messages=[{"role": "user", "content": "Count."}], stream=True):
    print(chunk.choices[0].delta.content or "", end="")""")
    gateway.wait(sent, until=lambda result: result.printed == "One,")
    held.set()
    assert gateway.wait(sent).printed == "One, two."


def test_a_client_that_gives_up_ends_its_request(gateway, shared_model):
    held = threading.Event()
    shared_model.will(Reply("Wait.", hold=held))
    result = gateway.run("""openai.OpenAI(timeout=0.5, max_retries=0).chat.completions.create(
    model="any", messages=[{"role": "user", "content": "Hi"}])""")
    held.set()
    assert result.ename == "APITimeoutError"


def test_both_clients_list_the_model(gateway):
    code = "[m.id for c in (openai.OpenAI(), anthropic.Anthropic()) for m in c.models.list()]"
    assert gateway.run(code).value == "['fake', 'fake']"


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("'/v1/files', '{}'", 404, "/chat/completions"),
        ("'/v1/chat/completions', '{}', '/other'", 401, "this kernel's token"),
        ("'/v1/chat/completions', 'x' * 33_000_000", 413, "32 MB"),
        ("'/v1/chat/completions', '['", 400, "not a JSON object"),
        ("'/v1/chat/completions', '{\"n\": 2}'", 400, "field n"),
        ("'/v1/messages', '{\"messages\": 5}'", 400, "not a list"),
    ],
)
def test_what_cannot_be_honoured_is_an_error_in_the_apis_form(gateway, arguments, status, cause):
    code, body = gateway.run(f"post({arguments})").printed.split(" ", 1)
    assert int(code) == status
    assert cause in json.loads(body)["error"]["message"]
    assert (json.loads(body).get("type") == "error") == ("/messages" in arguments)


def test_java_cells_have_it_too(gateway):
    result = gateway.run("""%%java
import java.net.http.*;
var address = java.net.URI.create(System.getenv("OPENAI_BASE_URL") + "/models");
var request = HttpRequest.newBuilder(address)
    .header("Authorization", "Bearer " + System.getenv("OPENAI_API_KEY")).build();
HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body()""")
    assert "fake" in result.value


def test_a_body_may_come_in_chunks(gateway, shared_model):
    shared_model.will("Hello.")
    pieces = """iter([b'{"messages": [{"role": "user", ', b'"content": "Hi"}]}'])"""
    code, body = gateway.run(f"post('/v1/chat/completions', {pieces})").printed.split(" ", 1)
    assert (code, json.loads(body)["choices"][0]["message"]["content"]) == ("200", "Hello.")


def test_one_connection_serves_several_cells(gateway):
    gateway.run("client = openai.OpenAI(max_retries=0)")
    for _ in range(3):
        assert gateway.run("[m.id for m in client.models.list()]").value == "['fake']"


def test_a_java_client_that_gives_up_ends_its_request(gateway, shared_model):
    held = threading.Event()
    shared_model.will(Reply("Wait.", hold=held))
    result = gateway.run(r"""%%java
import java.net.http.*;
var chat = java.net.URI.create(System.getenv("OPENAI_BASE_URL") + "/chat/completions");
var body = "{'messages': [{'role': 'user', 'content': 'Hi'}]}".replace('\'', '"');
var slow = HttpRequest.newBuilder(chat).timeout(Duration.ofSeconds(2))
    .header("Authorization", "Bearer " + System.getenv("OPENAI_API_KEY"))
    .POST(HttpRequest.BodyPublishers.ofString(body)).build();
HttpClient.newHttpClient().send(slow, HttpResponse.BodyHandlers.ofString())""")
    held.set()
    assert result.ename == "HttpTimeoutException"


def test_switching_it_off_takes_the_variables_away(gateway):
    code = "%config gateway=off\n[name for name in os.environ if 'OPENAI' in name]"
    assert gateway.run(code).value == "[]"
