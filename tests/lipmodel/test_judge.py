import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pytest

import lipmodel
from benchmarks import hint_faults, live, self_match
from lipmodel import errors, models
from lipmodel.judge import evidence, shapes, spelling
from lipmodel.judge.comparison import SpokenPattern
from lipmodel.training import corpus, starters
from tests import faces
from tests.lipmodel import footage, test_hints


@cache
def starter_lessons():
    return starters.read(Path(__file__).parents[2] / "fixtures")


def two_words(**known):
    return lipmodel.Judge({"мама": [footage.word("a")], "你好": [footage.word("b")]}, **known)


def outcomes(judge, attempt):
    return [judge.verdict(attempt, word).outcome for word in ("мама", "你好")]


def test_the_right_word_matches_and_the_wrong_one_does_not():
    assert outcomes(two_words(), footage.word("a")) == ["match", "no_match"]
    assert outcomes(two_words(), footage.word("b")) == ["no_match", "match"]


def test_a_wrong_word_from_outside_a_one_word_lesson_does_not_match():
    for said, asked in ("ab", "ba"):
        verdict = lipmodel.Judge({asked: [footage.word(asked)]}).verdict(footage.word(said), asked)
        assert verdict.outcome == "no_match"


@pytest.mark.parametrize("pattern", "ab")
@pytest.mark.parametrize("manner", ["slow", "exaggerated", "breath first", "small face"])
def test_the_manner_of_a_right_word_does_not_fail_it(pattern, manner):
    reference = footage.word(pattern)
    if manner == "slow":
        recording = footage.slowed(reference.recording, 2.2)
    elif manner == "exaggerated":
        recording = footage.exaggerated(reference.recording, 1.7)
    elif manner == "breath first":
        later = [(time + 0.7, *pose) for time, *pose in faces.PATTERNS[pattern]]
        breath = [(0, 0, 0), (0.2, 0.08, 0), (0.45, 0.08, 0)]
        recording = footage.analysed(faces.moving((*breath, *later)))
    else:
        frames = faces.talking(pattern)
        recording = footage.analysed(
            [cv2.resize(f, (240, 180), None, 0, 0, cv2.INTER_AREA) for f in frames]
        )
    assert lipmodel.Judge({"w": [reference]}).verdict(recording.cut(), "w").outcome == "match"


@pytest.mark.parametrize("pattern", "ab")
@pytest.mark.parametrize("copies", [1, 3])
def test_a_copy_of_the_reference_is_a_clear_match(pattern, copies):
    word = footage.word(pattern)
    assert lipmodel.Judge({"#": [word] * copies}).verdict(word, "#").probability > 0.93


@pytest.mark.parametrize("name", faces.GESTURES)
def test_movements_that_are_not_speech_match_no_word(name):
    attempt = footage.gesture(name)
    assert "match" not in outcomes(two_words(), attempt)
    assert "match" not in outcomes(two_words(approved={"мама": [footage.word("a")]}), attempt)
    for references in starter_lessons().values():
        judge = lipmodel.Judge(references)
        assert [
            word for word in references if judge.verdict(attempt, word).outcome == "match"
        ] == []


def test_a_word_played_backwards_does_not_match():
    assert outcomes(two_words(), footage.backwards(footage.word("b").recording).cut())[1] != "match"


def test_approved_takes_do_not_praise_another_word():
    own = [footage.slowed(footage.word("a").recording, pace).cut() for pace in (0.9, 1.1, 1.3)]
    judge = lipmodel.Judge({"a": [footage.word("a")]}, approved={"a": own}, history=own)
    assert judge.verdict(footage.word("b"), "a").outcome == "no_match"
    assert judge.verdict(footage.word("a"), "a").outcome == "match"


@pytest.mark.parametrize(("other", "counted"), [("a", 0), ("b", 1)])
def test_an_approved_look_alike_is_not_what_other_words_score(other, counted):
    said, own = (SpokenPattern(footage.word(name).pattern, "ana") for name in ("a", other))
    taught = {"bat": [SpokenPattern(said.pattern, "tess")]}
    found = evidence.gather(said, "bat", taught, {"pat": [own]}, [], models.load("encoder"))
    assert found.values["history"] == pytest.approx(np.log1p(counted))


@pytest.mark.parametrize("approved", ["b", "ab", "aba"])
def test_one_odd_approved_take_cannot_fail_a_right_attempt(approved):
    takes = [
        footage.slowed(footage.word(name).recording, 1 + index / 10).cut()
        for index, name in enumerate(approved)
    ]
    assert two_words(approved={"мама": takes}).verdict(footage.word("a"), "мама").outcome == "match"


def test_one_odd_approved_take_among_others_does_not_praise_its_like():
    takes = [footage.slowed(footage.word(name).recording, 1.1).cut() for name in "aba"]
    verdict = two_words(approved={"мама": takes}).verdict(footage.word("b"), "мама")
    assert verdict.outcome == "no_match"


def test_a_spelling_counts_only_in_english_and_if_the_references_bear_it_out():
    attempt, *takes = starter_lessons()["numbers"]["five"]

    def probability(word, language):
        return lipmodel.Judge({word: takes}, language=language).verdict(attempt, word).probability

    unspelled = probability("#", "en")
    assert probability("five", None) == probability("five", "en-GB") != unspelled
    assert probability("five", "fr") == probability("shoe", "en") == unspelled


def test_earlier_tries_at_the_same_word_do_not_count_against_it():
    tries = [footage.slowed(footage.word("a").recording, pace).cut() for pace in (0.9, 1, 1.2)]
    first, again = (two_words(history=h).verdict(footage.word("a"), "мама") for h in ([], tries))
    assert again.outcome == "match" and again.probability == pytest.approx(first.probability)


def test_look_alikes_are_named_and_are_not_rivals():
    twins = [footage.slowed(footage.word("a").recording, pace).cut() for pace in (0.9, 1.2)]
    alone = {"pat": twins[:1], "zoo": [footage.word("b")]}
    judge = lipmodel.Judge(alone | {"bat": twins[1:], "mat": [footage.word("a")]})
    assert sorted(judge.look_alikes("pat")) == ["bat", "mat"]
    assert judge.look_alikes("zoo") == []
    without = lipmodel.Judge(alone).verdict(footage.word("a"), "pat").probability
    assert judge.verdict(footage.word("a"), "pat").probability == pytest.approx(without, abs=0.03)


def test_a_take_of_another_word_is_odd_and_never_the_nearest():
    takes = [footage.slowed(footage.word("a").recording, pace).cut() for pace in (0.9, 1.2)]
    judge = lipmodel.Judge({"a": [takes[0], footage.word("b"), takes[1]]})
    assert judge.odd_takes("a") == [1]
    assert judge.verdict(footage.word("a"), "a").nearest_reference != 1


def test_little_of_eight_shows_on_the_lips():
    shows = {
        word: lipmodel.visibility(takes) for word, takes in starter_lessons()["numbers"].items()
    }
    assert shows["eight"] < 0.3 < 0.5 < min(shows["one"], shows["four"], shows["five"])


def test_five_hundred_words_give_the_verdict_of_ten():
    numbers = starter_lessons()["numbers"]
    attempt, *references = numbers["one"]
    rivals = [takes for word, takes in numbers.items() if word != "one"]
    small, large = (
        lipmodel.Judge({"one": references} | {str(i): rivals[i % 9] for i in range(count)})
        for count in (9, 499)
    )
    assert small.verdict(attempt, "one").outcome == large.verdict(attempt, "one").outcome == "match"
    assert large.verdict(numbers["nine"][0], "one").outcome == "no_match"


def test_poor_video_is_unsure():
    track = footage.word("a").recording.track
    seen = track.seen & ((track.times < 1.0) | (track.times > 1.5))
    poor = {
        "face_lost": replace(track, seen=seen),
        "face_small": replace(track, points=track.points / 3),
    }
    for flaw, changed in poor.items():
        verdict = two_words().verdict(lipmodel.Recording(changed).cut(), "мама")
        assert (verdict.outcome, verdict.flaw) == ("unsure", flaw)


@pytest.mark.parametrize("times", [(0, 0.01), (0, 0.5), (1.0, 1.05), (0, 99), (2.55, 2.56)])
def test_any_cut_gets_a_probability(times):
    cut = footage.word("a").recording.cut(*times)
    for attempt, reference in ((cut, footage.word("b")), (footage.word("b"), cut)):
        assert 0 <= lipmodel.Judge({"w": [reference]}).verdict(attempt, "w").probability <= 1


def test_a_word_with_no_reference_is_refused():
    with pytest.raises(errors.BadRequest, match="no reference for 'bye'"):
        lipmodel.Judge({"bye": []}).verdict(footage.word("a"), "bye")


def test_an_utterance_crosses_processes():
    copy = pickle.loads(pickle.dumps(footage.word("a")))
    assert two_words().verdict(copy, "мама") == two_words().verdict(footage.word("a"), "мама")


def test_the_shipped_models_are_small_plain_arrays():
    paths = list(models.FOLDER.glob("*.npz"))
    assert 0 < sum(path.stat().st_size for path in paths) < 10_000_000
    arrays = [array for path in paths for array in models.load(path.stem).values()]
    assert all(array.dtype.kind == "U" or np.isfinite(array).all() for array in arrays)


def test_starter_lessons_hold_on_the_test_speakers():
    right, wrong = [], []
    for clip in corpus.read(faces.corpus()):
        if clip.speaker in corpus.TEST_SPEAKERS:
            recording = footage.from_corpus(clip.path, clip.speaker)
            for references in starter_lessons().values():
                (word,) = (word for word in clip.words if word.text in references)
                judge, attempt = lipmodel.Judge(references), recording.cut(word.start, word.end)
                for asked in references:
                    accepted = judge.verdict(attempt, asked).probability >= 0.5
                    (right if asked == word.text else wrong).append(accepted)
    assert (np.mean(right) + 1 - np.mean(wrong)) / 2 >= 0.88


@pytest.mark.parametrize("word", ["fish", "bill", "gum", "dance"])
def test_a_real_word_matches_itself_through_the_live_path(word):
    path, rng = faces.corpus(f"minimal-pairs/t1/{word}.mp4"), np.random.default_rng(0)
    attempt = self_match.unevenly(live.as_the_page_sends(path), rng)
    judge = lipmodel.Judge({word: [footage.from_corpus(path).cut()]})
    assert judge.verdict(attempt, word).outcome == "match"


def test_a_word_whose_lips_never_close_is_seldom_praised():
    (lesson,) = (lesson for lesson in starter_lessons().values() if "blue" in lesson)
    judge, rng, praised = lipmodel.Judge(lesson, language="en"), np.random.default_rng(0), []
    for clip in corpus.read(faces.corpus()):
        if clip.speaker in corpus.TEST_SPEAKERS and (word := clip.words[1]).text == "blue":
            take = footage.from_corpus(clip.path, clip.speaker).cut(word.start, word.end)
            said = hint_faults.Said.of(take, "blue", ("B", "L", "UW"), in_sentence=True)
            if parted := hint_faults.unclosed(said, rng):
                both = take, parted.utterance()
                praised.append([judge.verdict(one, "blue").outcome == "match" for one in both])
    as_said, with_lips_apart = np.mean(praised, axis=0)
    assert as_said > 0.5 and with_lips_apart < as_said / 3


def test_mama_with_the_lips_never_closed_is_not_praised():
    lesson = {"mama": [footage.word("a")], "who": [footage.word("b")]}
    assert lipmodel.Judge(lesson).verdict(test_hints.said("unclosed"), "mama").outcome != "match"


@pytest.mark.parametrize(("word", "missing"), [("bye", True), ("die", False)])
def test_parting_from_rest_is_a_closure_only_in_a_word_that_has_one(word, missing):
    values = {"release_missing": 0.9, "closure_missing": 0.4}
    assert shapes.by_sounds(values, ()) == {"closure_missing": 0.4}
    known = shapes.by_sounds(values, spelling.lip_shapes(word, "en"))
    assert known == {"closure_missing": 0.9 * missing}


def test_a_phrase_is_not_praised_as_another_that_shares_its_first_words():
    clips = [clip for clip in corpus.read(faces.corpus()) if clip.speaker == "s34"]
    takes = [footage.from_corpus(clip.path, clip.speaker).cut() for clip in clips[:6]]
    judge = lipmodel.Judge({f"#{index}": [take] for index, take in enumerate(takes)})
    praised = [judge.verdict(takes[0], f"#{index}").outcome == "match" for index in range(6)]
    assert praised == [True] + [False] * 5


def test_dill_is_not_praised_as_bill():
    bill, dill = (footage.from_corpus(f"minimal-pairs/t1/{w}.mp4").cut() for w in ("bill", "dill"))
    assert lipmodel.Judge({"bill": [bill]}).verdict(dill, "bill").outcome != "match"
