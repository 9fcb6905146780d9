"""Saying one of a pair."""

import json
from itertools import product

import pytest
from django.core.files import File
from django.urls import reverse

from tests import spoken
from tests.tutor.exercising import address, begin, with_clips
from tests.tutor.test_carried_fields import exported_and_imported
from tests.tutor.test_socket import exchange, take
from tutor.accounts.models import Class, Counts
from tutor.curriculum import authoring
from tutor.curriculum.models import Lesson, Pair
from tutor.curriculum.sharing import copies, manifest
from tutor.curriculum.sharing import pairs as shared_pairs
from tutor.practice.exercises import material, pairs
from tutor.practice.models import Answer, Attempt, Result, Round, Schedule

with_workers = pytest.mark.django_db(transaction=True)


def texts(found):
    return ["/".join(word.text for word in two) for two in found]


def test_pairs_are_chosen_or_one_sound_apart_or_two_by_two(client, instructor, lesson):
    words = with_clips(lesson, "moon", "fish", "pat", "sun")
    assert texts(material.of(instructor, lesson).pairs) == ["moon/fish", "pat/sun"]
    words |= with_clips(lesson, "bat", "fat", "son")
    stock = material.of(instructor, lesson)
    assert texts(stock.pairs) == ["pat/bat", "pat/fat", "bat/fat"]
    assert texts(stock.pairs_to_say(judges_sound=False)) == ["pat/fat", "bat/fat"]
    client.force_login(instructor)
    page = reverse("practice:lesson_exercises", args=[lesson.pk])
    for one, other in [("fish", "fat"), ("fat", "fish"), ("sun", "son")]:
        reply = client.post(page, {"add": "", "first": words[one].pk, "second": words[other].pk})
    assert "sound the same" in reply.text
    assert texts(material.of(instructor, lesson).pairs) == ["fish/fat"]
    client.post(page, {"remove": Pair.objects.get().pk})
    client.post(page, {"save": "", "activities": ["pair", "say"]})
    assert not Pair.objects.exists() and Lesson.objects.get().activities == ["say", "pair"]


@pytest.mark.parametrize("carry", [exported_and_imported, copies.copy])
def test_chosen_pairs_travel_with_the_lesson(lesson, outsider, carry):
    fish, dish, gone = (lesson.words.create(text=text) for text in ("fish", "dish", "gone"))
    Pair.objects.bulk_create([Pair(first=fish, second=dish), Pair(first=fish, second=gone)])
    authoring.retire_word(gone)
    assert shared_pairs.of(carry(lesson, owner=outsider)) == [("fish", "dish")]


@pytest.mark.parametrize("pair", [["a", "a"], ["a", "c"]])
def test_a_file_whose_pair_is_not_two_of_its_words_is_refused(pair):
    described = {"format": manifest.FORMAT, "version": 2, "title": "T", "pairs": [pair]}
    with pytest.raises(manifest.BadLesson, match="pairs"):
        manifest.parse(json.dumps(described | {"words": [{"text": "a"}, {"text": "b"}]}).encode())


def test_a_word_responds_only_if_a_check_that_parts_the_two_chose_it():
    for asked, other, counts, lips_tell in product(Result, Result, Counts, [True, False]):
        told = pairs.tell(asked, other, lips=("unsure",) * 2, counts=counts, lips_tell=lips_tell)
        assert (told.result == Result.MATCH) == (told.mark == "right")
        assert told.senses != "both"
        if told.senses:
            assert counts == Counts.SOUND or lips_tell
            assert (asked == Result.MATCH, other == Result.MATCH) == (
                not told.is_other,
                told.is_other,
            )


def test_each_pair_is_asked_both_ways_and_skipping_is_not_doing(client, learner, lesson):
    with_clips(lesson, "pat", "fat", "moon", "noon")
    client.force_login(learner)
    round_ = begin(client, lesson, "pair").round
    assert sorted(q.word.text for q in round_.questions.all()) == ["fat", "moon", "noon", "pat"]
    page = client.post(reverse("practice:round", args=[round_.pk]), follow=True).text
    assert "0 of 4 right" in page and page.count("Skipped") == 4


def test_look_alikes_are_not_set_where_sound_does_not_count(client, learner, lesson):
    with_clips(lesson, "pat", "bat")
    client.force_login(learner)
    page = client.post(reverse("practice:exercise", args=[lesson.pk, "pair"]))
    assert "look the same on the lips" in page.text and not Round.objects.exists()


@pytest.fixture
def say(client, instructor, learner, lesson):
    """`say(videos, takes)` asks for the first of two filmed words, and sends each take."""

    def send(videos, takes):
        references = []
        for text, film in videos.items():
            with film.open("rb") as stream:
                given = {"video": File(stream), "speaker_name": "Tess", "author": instructor}
                references.append(authoring.add_reference(lesson, text=text, **given))
        round_ = Round.objects.create(learner=learner, lesson=lesson, kind="pair", length=1)
        offered = [str(each.word_id) for each in references]
        question = round_.questions.create(number=1, word=references[0].word, offered=offered)
        client.force_login(learner)
        assert f'data-question="{question.pk}"' in client.get(address(question)).text

        def again(video):
            begun, *rest = take(references[0], video.read_bytes())
            messages = [json.dumps(json.loads(begun) | {"question": str(question.pk)}), *rest]
            reply = exchange(client, messages)
            assert exchange(client, messages) == reply  # sent again, it counts once
            return reply["result"], reply["said"]["word"], reply["said"]["by"]

        return [again(each) for each in takes]

    return send


@with_workers
def test_the_word_that_was_seen_responds(say, footage):
    a, b = footage("a.mp4"), footage("b.mp4")
    replies = say({"mama": a, "who": b}, [b, a])
    assert replies == [("no_match", "other", "lips"), ("match", "asked", "lips")]
    assert list(Answer.objects.values_list("mark", "given")) == [
        ("wrong", "who"),
        ("right", "mama"),
    ]
    assert Schedule.objects.get().success_days == 1


@with_workers
def test_pat_and_bat_with_no_sound_is_not_sure(say, footage):
    a, b = footage("a.mp4"), footage("b.mp4")
    assert say({"pat": a, "bat": b}, [a]) == [("unsure", "unsure", "")]
    assert Attempt.objects.get().outcome == "match" and not Schedule.objects.exists()


@with_workers
@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["bin blue", "min blue"], ("match", "asked", "sound")),
        (["min blue", "bin blue"], ("half_way", "other", "sound")),
    ],
)
def test_real_speech_tells_look_alikes_apart_by_sound(say, lesson, tmp_path, words, expected):
    spoken.need_the_model()
    Class.objects.update(counts="sound")
    Lesson.objects.update(language="en")
    silent = spoken.write(tmp_path / "silent.mp4", spoken.opening("s5/bbae8n", 2)[0])
    said = spoken.write(tmp_path / "said.mp4", *spoken.opening("s5/bbal2n", 2))  # "bin blue"
    assert say(dict.fromkeys(words, silent), [said]) == [expected]
