"""Which files a model's code must ask for. Events are passed by hand, as a real hook would stay."""

import linecache
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from iagent import audit, jobs

FILES = [
    "home/diary",
    "home/work/a",
    "home/work/.env",
    "home/work2/a",
    "home/.cache/a",
    "home/.cache/models/a",
]


@pytest.fixture
def home(tmp_path):
    for name in FILES:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("words")
    return tmp_path.resolve() / "home"


def rules_for(home, sandboxed=False):
    places = {
        "homes": [home],
        "open": [home / "work"],
        "closed": [home / "work/.env"],
        "caches": [home / ".cache/models"],
    }
    return audit.Rules(places | {"sandboxed": sandboxed, "libraries": home / "libraries"})


@pytest.fixture
def user(home, monkeypatch):
    """A user who refuses, and notes each question, while a model's job runs."""
    user = SimpleNamespace(asked=[], allows=False)

    def ask(_, arguments):
        user.asked.append(Path(arguments["path"]))
        return user.allows

    monkeypatch.setattr(jobs, "current", lambda: SimpleNamespace(by_user=False))
    monkeypatch.setattr(jobs, "call", ask)
    monkeypatch.setattr(audit, "_rules", rules_for(home))
    monkeypatch.setattr(audit, "_effects", {})
    return user


def opens(path, flags=os.O_RDONLY):
    audit._on_event("open", (str(path), None, flags))


@pytest.mark.parametrize(
    ("name", "is_private"),
    [
        ("diary", True),
        ("work/a", False),
        ("work/.env", True),
        ("work2/a", True),
        (".cache/a", False),
        (".cache/models/a", True),
        ("libraries/a.py", False),
    ],
)
def test_what_is_private_in_the_home_folder(home, name, is_private):
    assert rules_for(home).is_users(home / name, creating=True) == is_private


def test_pythons_own_files_are_open(home):
    assert not rules_for(home).is_users(Path(os.__file__).resolve(), creating=False)


def test_the_search_path_does_not_open_the_home_folder(home, monkeypatch):
    monkeypatch.syspath_prepend(home)
    assert rules_for(home).is_users(home / "diary", creating=False)


@pytest.mark.parametrize(
    ("sandboxed", "creating", "is_private"),
    [(False, True, True), (False, False, False), (True, True, False)],
)
def test_a_missing_file_matters_only_if_it_can_be_made(home, sandboxed, creating, is_private):
    assert rules_for(home, sandboxed).is_users(home / "new", creating) == is_private


def test_a_refusal_stops_the_code(home, user):
    with pytest.raises(PermissionError, match="diary is private"):
        opens(home / "work/../diary")
    assert user.asked == [home / "diary"]


@pytest.mark.skipif(os.name == "nt", reason="Links need rights on Windows.")
def test_a_link_counts_as_its_target(home, user):
    (home / "work/link").symlink_to(home / "diary")
    with pytest.raises(PermissionError, match="diary is private"):
        opens(home / "work/link")


def test_a_cache_is_asked_for_whole_and_once(home, user):
    user.allows = True
    opens(home / ".cache/models/a")
    opens(home / ".cache/models/b")
    assert user.asked == [home / ".cache/models"]


def test_the_users_own_code_is_never_asked(home, user, monkeypatch):
    monkeypatch.setattr(jobs, "current", lambda: SimpleNamespace(by_user=True))
    opens(home / "diary")
    assert user.asked == []


def test_a_command_that_names_a_private_file_asks(home, user):
    with pytest.raises(PermissionError, match="diary is private"):
        audit._on_event("os.system", (f"wc <'{home / 'diary'}'",))


def test_both_ends_of_a_move_count(home, user):
    with pytest.raises(PermissionError, match="diary is private"):
        audit._on_event("os.rename", (home / "work/a", home / "diary", -1, -1))


def test_writes_are_noted_with_their_line_and_reads_are_not(home, user, monkeypatch):
    code = "opens(path)\nopens(path, os.O_WRONLY)\n"
    monkeypatch.setitem(linecache.cache, "<cell 1>", (0, None, code.splitlines(True), "<cell 1>"))
    exec(compile(code, "<cell 1>", "exec"), {"opens": opens, "os": os, "path": home / "work/a"})
    assert audit.effects_of(code) == {(2, "a")}
