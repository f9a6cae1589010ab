"""What is too large to read holds nobody up.

What needs no process of its own is in JUnit: HiddenKeysTest.
"""

import zlib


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
