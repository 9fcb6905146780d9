"""The log, the replay and the listener get the word, and not what followed it."""

import pytest

from tests import faces
from tests.lipmodel import footage
from tests.lipmodel.test_parts import said
from tests.tutor.test_flawed_takes import clip
from tutor.analysis.jobs import verdicts
from tutor.analysis.results import Briefing


def test_only_the_word_is_kept_as_the_attempt():
    lesson = {name: [clip(footage.word(name))] for name in "ab"}
    judged, heard = verdicts.judge_lips(said("a", "b"), Briefing("a", "learner", lesson, {}, []))
    assert judged.outcome == "match"
    assert [hint.kind for hint in judged.hints] == ["extra_movement"]
    assert (judged.start, judged.end) == pytest.approx(faces.SPEECH, abs=0.25)
    assert (heard.end, heard.is_followed) == (judged.end, True)
