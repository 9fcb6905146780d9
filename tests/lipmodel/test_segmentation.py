import random

import pytest

import lipmodel
from tests import faces
from tests.lipmodel import footage


def test_five_repetitions_are_five_utterances():
    once = faces.talking()[10:-10]
    found = footage.analysed(once * 5).utterances
    starts = [0.4 + index * len(once) / faces.FPS for index in range(5)]
    assert [utterance.start for utterance in found] == pytest.approx(starts, abs=0.2)


@pytest.mark.parametrize("slowness", [1, 2, 3])
def test_a_word_is_not_split_where_the_lips_close(slowness):
    (found,) = footage.slowed(footage.word("a").recording, slowness).utterances
    assert (found.start, found.end) == pytest.approx(
        [time * slowness for time in faces.SPEECH], abs=0.2 * slowness
    )


def test_a_long_vowel_is_one_utterance():
    poses = ((0, 0, 0), (0.15, 0.2, 0), (1.1, 0.2, 0), (1.25, 0.05, -0.12), (1.45, 0, 0))
    (found,) = footage.analysed(faces.moving(poses)).utterances
    assert found.end - found.start > 1.1


@pytest.mark.parametrize(("first_opening", "count"), [(0.08, 1), (0.2, 2)])
def test_a_brief_closure_ends_a_word_but_not_a_breath(first_opening, count):
    poses = ((0, 0, 0), (0.16, first_opening, 0), (0.32, 0, 0), (0.56, 0, 0), (0.68, 0.2, 0))
    assert len(footage.analysed(faces.moving((*poses, (0.92, 0, 0)))).utterances) == count


def minimal_pairs():
    return sorted(path.name for path in faces.corpus("minimal-pairs/t1").glob("*.mp4"))


def test_each_real_isolated_word_is_one_utterance():
    counts = {
        n: len(footage.from_corpus(f"minimal-pairs/t1/{n}").utterances) for n in minimal_pairs()
    }
    assert len(counts) == 48
    assert {name: count for name, count in counts.items() if count != 1} == {}


@pytest.mark.parametrize("seed", range(4))
def test_five_real_words_joined_are_five_utterances(seed):
    paths = [faces.corpus(f"minimal-pairs/t1/{name}") for name in minimal_pairs()]
    frames = [
        frame.picture.to_ndarray(format="rgb24")
        for path in random.Random(seed).sample(paths, 5)
        for frame in lipmodel.video.frames(path)
    ]
    assert len(footage.analysed(frames, fps=30).utterances) == 5
