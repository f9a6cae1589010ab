"""Search by meaning, embeddings from code, and notes that can be corrected."""

import os
import re
import shutil
import sqlite3
from contextlib import closing

from fake_model import call
from kernel_driver import ROOT

SEARCH = "%tool search_knowledge query=kitten limit=1"


def write_documents(folder):
    (folder / "docs").mkdir()
    for name, text in {
        "a.md": "A car has wheels.",
        "b.md": "The cat sleeps.",
        "c.py": "tea = 1",
    }.items():
        (folder / "docs" / name).write_text(text)


def test_meaning_finds_what_words_miss_in_documents_as_they_are_now(agent, model, tmp_path):
    write_documents(tmp_path)
    assert "No passage" in agent.run(f"%knowledge add docs\n{SEARCH}").text
    assert "The cat sleeps." in agent.run(f"%config embedding_model=fake\n{SEARCH}").text
    assert "wheels" in agent.run("%tool search_knowledge query=wheels limit=1").text
    (tmp_path / "docs/b.md").unlink()
    (tmp_path / "docs/c.py").write_text("name = '猫'")
    assert "name = '猫'" in agent.run(SEARCH).text
    assert model.embedded.count("A car has wheels.") == 1


def test_a_lesson_that_embeds_replays_with_no_model(agent, start_notebook, model, tmp_path):
    write_documents(tmp_path)
    agent.run("%config embedding_model=fake\n%knowledge add docs")
    code = """import openai
tea = openai.OpenAI().embeddings.create(model='x', input='tea').data[0].embedding
embed(['cat'])[0], tea[2] > 1"""
    live = start_notebook(model.env | {"IAGENT_EMBEDDING_MODEL": "fake", "IAGENT_GATEWAY": "on"})
    live.run(f"%record r.jsonl\n{SEARCH}")
    assert live.run(code).value == "([1.01, 0.01, 0.01], True)"

    shutil.rmtree(tmp_path / ".iagent")
    replay = start_notebook({"IAGENT_GATEWAY": "on"})
    assert "embedding_model=local" in replay.run("embed(['cat'])").evalue
    assert "The cat sleeps." in replay.run(f"%replay r.jsonl\n%knowledge add docs\n{SEARCH}").text
    assert replay.run(code).value == "([1.01, 0.01, 0.01], True)"
    other = replay.run("%tool search_knowledge query=wheels").text
    assert ("by words alone" in other, "A car has wheels." in other) == (True, True)


def test_the_released_index_is_upgraded_when_it_is_first_written(agent, tmp_path):
    index = tmp_path / ".iagent/knowledge.db"
    index.parent.mkdir()
    shutil.copy(ROOT / "src/test/resources/formats/knowledge-v1.db", index)

    (tmp_path / "tea.md").write_text("x" * 54)  # As the sample last saw it.
    os.utime(tmp_path / "tea.md", ns=(0, 1798231169386507871))

    def ask(query):
        with closing(sqlite3.connect(index)) as database:
            return database.execute(query).fetchall()

    passages = ask("SELECT * FROM passages")
    assert agent.run("%config embedding_model=fake\n" + SEARCH).status == "ok"
    assert (ask("PRAGMA user_version"), ask("SELECT * FROM passages")) == ([(2,)], passages)
    assert ask("SELECT count(*) FROM vectors") == [(len(passages),)]


def test_an_index_cannot_have_an_outside_file_read(agent, tmp_path, home):
    write_documents(tmp_path)
    (home / "diary.txt").write_text("The cat is private.")
    agent.run("%knowledge add docs")
    (tmp_path / "docs/b.md").unlink()
    (tmp_path / "docs/b.md").symlink_to(home / "diary.txt")
    found = agent.run("%tool search_knowledge query=cat").text
    assert ("private" in found, "outside this folder" in found) == (False, True)


def test_an_agent_replaces_a_note_and_a_rewind_brings_it_back(agent, model):
    agent.run("%workspace --temp\n%note I am vegetarian")
    for _ in range(2):
        steps = (call("forget_note", id=1), call("record_note", content="I eat meat"))
        model.will(
            call("recall_notes"), *steps, call("recall_notes"), call("forget_note", id=9), "OK."
        )
        agent.run("I eat meat now.", "cell")
        before, _, _, after, missing = model.sent("tool")
        assert re.fullmatch(r"- \[general\] I am vegetarian \(id 1, \d{4}-\d\d-\d\d\)", before)
        assert re.fullmatch(r"- \[general\] I eat meat \(id 2, .*", after)
        assert "no note 9" in missing


def test_the_samples_of_version_two_open(start_notebook, tmp_path):
    samples = ROOT / "src/test/resources/formats"
    (tmp_path / ".iagent").mkdir()
    shutil.copy(samples / "knowledge-v2.db", tmp_path / ".iagent/knowledge.db")
    (tmp_path / "cat.md").write_text("x" * 15)
    os.utime(tmp_path / "cat.md", (1_800_000_000, 1_800_000_000))
    kernel = start_notebook()
    kernel.run(f"%replay {samples / 'recording-2.jsonl'} --strict\ncity = 'Quito'")
    assert "The cat sleeps." in kernel.run(SEARCH).text
    assert "in `{{city}}`" in kernel.run("%agent --tools none Where is {{city}}?").text


def test_a_text_that_the_lesson_lacks_is_embedded_only_after_a_yes(start_notebook):
    kernel = start_notebook({"IAGENT_LANGUAGE": "zh"})
    kernel.run(f"%replay {ROOT}/notebooks/zh/materials/recordings/18-retrieval.jsonl")
    refused = kernel.run("embed(['哪里可以停车？'])", answers=["否"])
    assert "本机的小模型" in refused.prompts[0]["prompt"]
    assert "embedding_model=local" in refused.evalue and "录制文件里没有" in refused.text
