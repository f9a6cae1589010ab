"""Skills and documents, from the cell to the request and back."""

import json

from fake_model import call


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def test_skills_and_documents_reach_the_model(agent, model, tmp_path):
    model.will("Hello.")
    agent.run("Hi.")
    assert not {"get_skill", "search_knowledge"} & set(model.tools_offered())

    skill = "\ufeff---\r\nname: brew\r\ndescription: Use for: <b>tea</b>\r\n---\r\nWarm the pot."
    write(tmp_path / "skills/brew/SKILL.md", skill)
    write(tmp_path / "skills/brew/scripts/timer.py", "")
    write(tmp_path / "skills/torn/SKILL.md", '---\nname: torn\ndescription: "open\n---\n')
    write(tmp_path / "my docs/茶.md", "# 绿茶\n水温八十度。")
    write(tmp_path / "my docs/bad.pdf", "%PDF-1.7")

    listed = agent.run("%skill")
    assert "Use for: <b>tea</b>" in listed.text
    assert "<b>tea" not in listed.html
    assert "Line 3 of skills/torn/SKILL.md" in listed.text
    assert "Warm the pot." in agent.run("%skill brew").text
    assert "no skill berw" in agent.run("%skill berw").evalue

    added = agent.run('%knowledge add "my docs"')
    assert "Indexing 1 of 2" in str(added.messages)
    assert "Indexing" not in added.text
    assert "Indexed 1 document." in added.text
    assert "my docs/bad.pdf is a damaged PDF" in added.text
    assert "1 unchanged" in agent.run('%knowledge add "my docs"').text
    assert "my docs/茶.md" in agent.run("%knowledge").text
    assert "no file or folder nowhere" in agent.run("%knowledge add nowhere").evalue
    assert "needs a file" in agent.run("%knowledge add").evalue

    search = call("search_knowledge", query="泡绿茶的水温是多少？")
    model.will(call("get_skill", skill_name="brew"), search, "80.")
    task = agent.run("How hot?")
    assert "Line 3 of skills/torn/SKILL.md" in task.text
    assert "- brew: Use for: <b>tea</b>" in json.dumps(model.requests[-1])
    loaded, found = model.sent("tool")
    assert "Warm the pot." in loaded
    assert "scripts/timer.py" in loaded
    assert found == "[Source: my docs/茶.md, 绿茶]\n# 绿茶\n水温八十度。"

    agent.run('%knowledge remove "my docs"')
    model.will("Bye.")
    assert "torn" not in agent.run("Thanks.").text
    assert "search_knowledge" not in model.tools_offered()
