"""What is kept between takes is bounded by bytes, and a large lesson leaves room for others."""

from dataclasses import replace

import lipmodel
from lipmodel import prepared
from tutor.analysis import Briefing, Clip
from tutor.analysis.caches import SizedCache
from tutor.analysis.jobs import clip_cache, live


def test_the_least_recently_used_goes_first_and_a_new_version_replaces_the_old():
    cache = SizedCache(100)
    for key in "ab":
        cache.keep(key, key, 40)
    assert cache.get("a") == "a"
    cache.keep("c", "c", 40)
    assert [cache.get(key) for key in "abc"] == ["a", None, "c"]
    cache.keep("c", "new", 50, version="2")
    assert (cache.get("c"), cache.get("c", "2"), cache.held_bytes) == (None, "new", 90)
    cache.keep("huge", "huge", 500)
    assert (cache.get("huge"), cache.held_bytes) == ("huge", 500)


def test_a_lesson_of_500_typed_words_and_one_of_12_are_each_sent_once(monkeypatch):
    monkeypatch.setattr(clip_cache, "_lessons", SizedCache(clip_cache.MOST_LESSON_BYTES))
    made = [prepared.to_bytes(take) for take in lipmodel.imagine("butterfly", "en")]

    def briefing(name, words):
        references = {
            str(word): [Clip(data, 0, 1, f"{name} {word}", True) for data in made]
            for word in range(words)
        }
        return Briefing("0", "learner", references, {}, [], lesson=name, lesson_version="1")

    large, small = briefing("large", 500), briefing("small", 12)
    assert all(live.begin("take", sent) for sent in (large, small))
    assert all(live.begin("take", replace(sent, references={})) for sent in (large, small) * 2)
    live.forget("take")
    assert clip_cache._lessons.held_bytes < clip_cache.MOST_LESSON_BYTES * 0.6
    unpacked = [
        c for c in large.references["7"] if "track" in vars(clip_cache.utterance(c).recording)
    ]
    assert not unpacked
