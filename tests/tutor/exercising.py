"""Lessons for exercises, and what a learner does in them."""

from django.urls import reverse

from tutor.curriculum.models import Reference, Speaker, Word
from tutor.practice.models import Question


def with_clips(lesson, *texts, speakers=("Tess",), language="en"):
    """Words with placeholder videos: for pages, not for playing."""
    lesson.language = language
    lesson.save()
    words = {}
    for text in texts:
        word = Word.objects.create(lesson=lesson, text=text, position=lesson.words.count())
        for name in speakers:
            speaker, _ = Speaker.objects.get_or_create(name=name, owner=lesson.owner)
            made = word.references.create(
                speaker=speaker, status=Reference.Status.READY, video="reference/none.mp4"
            )
            made.takes.create(start=0, end=1)
        words[text] = word
    return words


def begin(client, lesson, kind="which_word", **form):
    return at(client.post(reverse("practice:exercise", args=[lesson.pk, kind]), form).url)


def at(address):
    return Question.objects.get(pk=address.split("/")[2])


def address(question):
    return reverse("practice:question", args=[question.pk])


def pick(client, question, *, right=True, **form):
    """Returns the next question, or None after the last."""
    others = [pk for pk in question.offered if pk != str(question.word_id)]
    client.post(address(question), {"given": question.word_id if right else others[0], **form})
    return question.round.questions.filter(number=question.number + 1).first()


def play(client, lesson, *, right=True):
    """A whole round of "Which word?". Returns its questions."""
    questions = [begin(client, lesson)]
    while following := pick(client, questions[-1], right=right):
        questions.append(following)
    return questions
