"""What other teaching agents show, end to end, where no tutorial or other test already does."""

import json

from fake_model import KEY, Refusal, call


def stream(*events):
    body = "".join(f"event: {each['type']}\ndata: {json.dumps(each)}\n\n" for each in events)
    return Refusal(200, body, [("Content-Type", "text/event-stream")])


def openai_says(item):
    usage = {"input_tokens": 50, "output_tokens": 5}
    return stream(
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": {"usage": usage}},
    )


def claude_says(block):
    return stream(
        {"type": "message_start", "message": {"usage": {"input_tokens": 50}}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}},
        {"type": "message_stop"},
    )


def test_openai_with_tuning_instructions_tools_and_clear_errors(kernel, model):
    assert "OPENAI_API_KEY" in kernel.run("%model openai\nHello").evalue
    kernel.run(f"%config base_url={model.url} protocol=responses model=gpt-4o")
    kernel.run('%config temperature=0.7 max_tokens=500 system_prompt="Show your work."')
    arguments = json.dumps({"expression": "25 * 4 + 15"})
    model.will(
        openai_says(
            {"type": "function_call", "call_id": "c", "name": "calculator", "arguments": arguments}
        ),
        openai_says({"type": "message", "content": [{"type": "output_text", "text": "115"}]}),
    )
    result = kernel.run("What is 25 times 4 plus 15?\n")
    sent = model.requests[-1]
    assert (sent["temperature"], sent["max_output_tokens"]) == (0.7, 500)
    assert (sent["instructions"].endswith("Show your work."), sent["input"][-1]["output"]) == (
        True,
        "115",
    )
    assert "2 steps · 100 tokens in · 10 out" in result.text

    model.will(Refusal(404, '{"error": {"code": "model_not_found", "message": "No."}}'))
    assert "no model called gpt-0" in kernel.run("%config model=gpt-0\nHello").evalue


def test_claude_from_a_dot_env_file(kernel, model, tmp_path):
    (tmp_path / ".env").write_text(
        f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={model.url}\nPORT=3001\nLOG_LEVEL=info\n"
    )
    model.will(
        claude_says({"type": "tool_use", "id": "t", "name": "get_current_time", "input": {}}),
        claude_says({"type": "text", "text": "It is late."}),
    )
    assert "It is late." in kernel.run("What time is it?", answers=["yes"]).text
    assert model.requests[-1]["messages"][-1]["content"][0]["tool_use_id"] == "t"
    assert ("3001" in kernel.run("%config port").text, "Replied in" in kernel.log) == (True, True)
    assert "✕" in kernel.run("%tool calculator expression=__import__('os')").text


def test_chinese_from_a_mini_agent_config(kernel, model, tmp_path):
    (tmp_path / "config.yaml").write_text(
        f"api_key: {KEY}\napi_base: {model.url}\nmodel: deepseek-flash\nprovider: openai\n"
    )
    model.will(
        call("write_file", path="资料/长文.txt", content="很长的一行。\n" * 20_000),
        call("read_file", path="资料/长文.txt"),
        call("python", code="len(open('资料/长文.txt', encoding='utf-8').readlines())"),
        "写好了。",
    )
    assert "写好了。" in kernel.run("写一篇长文，再数一数有多少行。", answers=["是"]).text
    _, read, counted = model.sent("tool")
    assert (len(read) < 20_000, "offset" in read, counted.strip()) == (True, True, "20000")


def test_four_kernels_writing_notes_at_once_keep_them_all(start_kernel, tmp_path):
    kernels = [start_kernel() for _ in range(4)]
    sent = [
        kernel.send("\n".join(f"%note 笔记 {writer} {n}" for n in range(200)))
        for writer, kernel in enumerate(kernels)
    ]
    assert [kernel.wait(cell).status for kernel, cell in zip(kernels, sent, strict=True)] == [
        "ok"
    ] * 4
    kernels[0].run("%note --export all.json")
    assert len(json.loads((tmp_path / "all.json").read_bytes())) == 800
