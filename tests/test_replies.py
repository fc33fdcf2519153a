import pytest

from tests import replies
from tests.replies import says

MESSAGES = {
    "won": "**{name}** won {count:,} games.\nSee `/rank`.",
    "won_one": "{name} won a game.",
    "posted": "Posted in <#{channel}> at <t:{time}:f>.",
}


@pytest.fixture(autouse=True)
def messages(monkeypatch):
    monkeypatch.setattr(replies, "catalogue", lambda language: MESSAGES)


def test_a_message_is_known_whatever_its_values_and_formatting():
    assert says("won", "│ alice won 1,200 games.\n│ See /rank.")
    assert says("won", "**alice** won 2 games.\nSee `/rank`.")
    assert says("won", "alice won a game.")
    assert says("posted", "Posted in #general at 2026-12-02 12:00 UTC.")
    assert not says("won", "alice won 2 games.")


def test_given_values_must_match():
    shown = "alice won 1,200 games.\nSee /rank."
    assert says("won", shown, name="alice", count=1200)
    assert not says("won", shown, name="bob")


def test_a_mistyped_key_or_placeholder_is_an_error_and_not_a_mismatch():
    with pytest.raises(KeyError):
        says("wno", "")
    with pytest.raises(AssertionError):
        says("won", "", nmae="alice")
