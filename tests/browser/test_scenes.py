"""A scene gives the same take each time, which is why no test needs a second try."""

import json

import pytest

from lipmodel import voice
from tests import faces, voices
from tests.browser import practising
from tests.browser.scenes import Scene

# Blocks the page for two thirds of each half second.
STALLS = "setInterval(() => { for (const end = Date.now() + 330; Date.now() < end; ); }, 500)"


def test_a_stalling_page_gives_the_very_same_take_with_its_sound_in_step(
    practice_server, voice_lesson, open_page
):
    takes = []
    for script in ("", STALLS):
        page = open_page(scene=Scene(faces.talking("a"), voices.mama()))
        learner, _ = voice_lesson(page)
        practising.wait_until_framed(page)
        page.evaluate(script)
        assert practising.say(page) == "match"
        assert practising.voice(page) == "heard"
        [(probability, start, end, stored)] = practice_server.rows(
            "SELECT probability, start, [end], track.voice FROM practice_attempt "
            "JOIN practice_attempttrack AS track ON attempt_id = id WHERE learner_id = ?",
            learner,
        )
        curves = voice.Curves.from_json(json.loads(stored))
        onset = curves.times[curves.voiced][0]
        assert onset - start == pytest.approx(0.9 - faces.SPEECH[0], abs=0.1)  # as in voices.mama
        takes.append((probability, start, end, curves.pitch[curves.times < end].tolist()))
    assert takes[0] == takes[1]
