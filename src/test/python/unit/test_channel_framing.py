"""How messages and printed text share one wire."""

import json
import os
import random
import re
import select
from concurrent.futures import ThreadPoolExecutor

import pytest

from iagent import channel
from iagent.channel import PIECE, Channel

# Spelled out, since Wire.java has the same bytes.
FRAME = re.compile(rb"\x00\x1eiagent([0-3])([^\n]*)\n")
STARTS, ENDS = 1, 2
AWKWARD = 'a "\\\n\r\0\x1eé中😀'


def written_by(write):
    """All that `write(channel)` puts on a real pipe."""
    reading, writing = os.pipe()
    with ThreadPoolExecutor() as pool, os.fdopen(reading, "rb") as pipe:
        data = pool.submit(pipe.read)
        try:
            write(Channel(writing))
        finally:
            os.close(writing)
        return data.result()


def messages_in(data):
    messages, held = [], b""
    for place, piece in FRAME.findall(data):
        assert bool(int(place) & STARTS) == (held == b"")
        held += piece
        if int(place) & ENDS:
            messages.append(json.loads(held))
            held = b""
    assert held == b""
    return messages


def test_a_short_message_is_one_line():
    data = written_by(lambda wire: wire.send("done", job="1"))
    assert data == b'\0\x1eiagent3{"type": "done", "job": "1"}\n'


@pytest.mark.parametrize(
    ("size", "places"),
    [
        (PIECE - 1, b"3"),
        (PIECE, b"3"),
        (PIECE + 1, b"12"),
        (2 * PIECE, b"12"),
        (2 * PIECE + 1, b"102"),
    ],
)
def test_each_piece_says_whether_it_starts_or_ends_the_message(size, places):
    kind = "x" * (size - len('{"type": ""}'))
    data = written_by(lambda wire: wire.send(kind))
    assert b"".join(place for place, _ in FRAME.findall(data)) == places


@pytest.mark.parametrize("seed", range(30))
def test_any_messages_and_prints_come_back_whole_and_in_order(seed):
    chance = random.Random(seed)
    sizes = chance.choices([0, 1, 50, PIECE // 4, PIECE, 3 * PIECE], k=8)
    texts = ["".join(chance.choices(AWKWARD, k=chance.randint(0, size))) for size in sizes]
    # Inside a message, even the mark is only text.
    sent = [{"type": "text", "text": text + "\0\x1eiagent3{}\n"} for text in texts]
    printed = chance.sample(texts, len(texts))

    def write(wire):
        for number, message in enumerate(sent):
            wire.print(printed[number])
            wire.send("text", text=message["text"])

    data = written_by(write)
    assert messages_in(data) == sent
    ends_shown = FRAME.sub(lambda frame: b"|" if int(frame[1]) & ENDS else b"", data)
    assert ends_shown.decode() == "|".join(printed) + "|"
    assert max(len(frame[0]) for frame in FRAME.finditer(data)) <= getattr(select, "PIPE_BUF", 4096)


def test_long_messages_from_threads_are_not_mixed():
    kinds = [letter * 20 * PIECE for letter in "abcdefgh"]

    def write(wire):
        with ThreadPoolExecutor(len(kinds)) as pool:
            list(pool.map(wire.send, kinds))

    assert sorted(each["type"] for each in messages_in(written_by(write))) == kinds


@pytest.mark.parametrize(("value", "why"), [("x" * 100, "too much"), (float("nan"), "JSON")])
def test_a_refused_message_leaves_nothing_on_the_wire(monkeypatch, value, why):
    monkeypatch.setattr(channel, "MAX_BYTES", 100)

    def write(wire):
        with pytest.raises(ValueError, match=why):
            wire.send("text", value=value)

    assert written_by(write) == b""


def test_a_fork_can_print_but_not_send():
    def write(wire):
        wire.is_fork = True
        wire.send("done")
        wire.print("Hi")

    assert written_by(write) == b"Hi"


def test_half_a_character_is_printed_as_its_escape():
    assert written_by(lambda wire: wire.print("\ud800")) == rb"\ud800"
