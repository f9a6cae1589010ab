"""A key stays hidden, and what is too large to read or draw holds nobody up."""

import zlib

from fake_model import call

KEY = "sk-live/0123+4567abcdEFGH"


def test_a_key_is_hidden_however_a_program_prints_it(start_kernel, model, tmp_path, home):
    (tmp_path / ".env").write_text(f"SERVICE_TOKEN={KEY}\nMYSQL_PWD=my5ql-4567abcd\n")
    (tmp_path / "copy").write_text((tmp_path / ".env").read_text())
    programs = [
        "cat copy",
        "grep --color=always 23 copy",
        "fold -w 30 copy",
        "sed 's,/,\\\\/,' copy",
        "sed 's,/,%2F,; s,+,%2B,' copy",
    ]
    model.will(*[call("bash", command=program) for program in programs])
    kernel = start_kernel(env=model.env)
    result = kernel.run("%record r.jsonl\nLook around.")
    assert ["[key hidden]" in text for text in model.sent("tool")] == [True] * len(programs)
    stored = [path.read_text() for top in (tmp_path, home) for path in top.rglob("*.jsonl")]
    for text in [result.text, result.html, str(model.requests), *stored]:
        assert "EFGH" not in text
        assert "abcd" not in text


def test_a_password_that_is_a_word_garbles_no_task_file_or_note(start_kernel, model, tmp_path):
    (tmp_path / ".env").write_text("POSTGRES_USER=postgres\nPOSTGRES_PASSWORD=postgres\n")
    kernel = start_kernel(env=model.env)
    kernel.run("%note I use postgres")
    kernel.run("%tool write_file path=a.txt content='apt install postgres'")
    model.will(call("read_file", path=".env"), call("recall_notes"))
    kernel.run("How do I install postgres?")
    assert (tmp_path / "a.txt").read_text() == "apt install postgres"
    assert "How do I install postgres?" in model.sent("user")[-1]
    settings, notes = model.sent("tool")[-2:]
    assert "POSTGRES_USER=postgres\nPOSTGRES_PASSWORD=[key hidden]" in settings
    assert "I use postgres" in notes


def test_an_interrupt_stops_a_pdf_that_is_slow_to_read(kernel, tmp_path):
    page = zlib.compress(b" " * 40_000_000)
    (tmp_path / "slow.pdf").write_bytes(
        b"%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n"
        b"2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n"
        b"3 0 obj <</Type/Page/Parent 2 0 R/Contents[%s]>> endobj\n"
        b"4 0 obj <</Length %d/Filter/FlateDecode>> stream\n%s\nendstream endobj\n"
        b"trailer <</Root 1 0 R>>\n%%%%EOF" % (b"4 0 R " * 10, len(page), page)
    )
    sent = kernel.send("%tool read_file path=slow.pdf")
    kernel.wait(sent, until=lambda result: "running" in result.text)
    kernel.interrupt()
    assert "interrupted" in kernel.wait(sent).evalue
    assert "hello" in kernel.run("!echo hello").text
