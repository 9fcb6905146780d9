"""Forms that add words to a lesson: typed, or named by files."""

from hashlib import sha256
from typing import Any

from django import forms
from django.core.files import File
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from tutor.accounts.class_forms import LineField
from tutor.curriculum import authoring, naming, pictures, typed_lists
from tutor.curriculum.models import Lesson, Word
from tutor.media.fields import VideoField

MOST_QUESTIONS = 50  # a guess at what anyone would answer


class WordsForm(forms.Form):
    """It comes back with a question for each line that can be read in two ways."""

    words = forms.CharField(
        label=_("Words"),
        help_text=_("One word or short phrase on each line, or with commas between."),
        max_length=2 * authoring.MOST_WORDS * naming.LONGEST_WORD,
        widget=forms.Textarea(attrs={"rows": 5, "dir": "auto"}),
    )

    def clean_words(self) -> list[str]:
        parts = typed_lists.read(self.cleaned_data["words"])
        if sum(len(part.readings) > 1 for part in parts) > MOST_QUESTIONS:
            raise forms.ValidationError(
                _("Many lines are unclear. Put each word on a line, and each phrase in quotes.")
            )
        words = [word for part in parts for word in self._reading(part)]
        if len(words) > authoring.MOST_WORDS:
            raise forms.ValidationError(
                _("A lesson holds at most %d words.") % authoring.MOST_WORDS
            )
        for word in words:
            if len(word) > naming.LONGEST_WORD:
                raise forms.ValidationError(
                    _("“%s…” is too long. Put one on each line.") % word[:30]
                )
        return words

    def full_clean(self) -> None:
        self._questions: dict[str, forms.ChoiceField] = {}
        super().full_clean()
        self.fields.update(self._questions)
        for name, question in self._questions.items():
            if not question.valid_value(self.data.get(name)):
                self.add_error(name, _("Choose one."))

    def _reading(self, part: typed_lists.Part) -> typed_lists.Reading:
        if len(part.readings) == 1:
            return part.readings[0]
        name = "reading-" + sha256(ascii(part).encode()).hexdigest()[:12]
        readings = {str(number): reading for number, reading in enumerate(part.readings)}
        self._questions[name] = forms.ChoiceField(
            label=_("What is “%s”?") % Truncator(part.typed).chars(60),
            choices=[(number, _described(reading)) for number, reading in readings.items()],
            widget=forms.RadioSelect,
        )
        return readings.get(self.data.get(name, ""), ())


def _described(reading: typed_lists.Reading) -> str:
    if not reading:
        return str(_("A heading. Leave it out."))
    listed = Truncator(" / ".join(reading)).chars(80)
    sentence = ngettext("One phrase: %(listed)s", "%(count)d words: %(listed)s", len(reading))
    return sentence % {"count": len(reading), "listed": listed}


class FileForm(forms.Form):
    """A file for the `word` with this id, or else with this `text`, or else with the file's name.

    `text` alone is left, and is that word's as it is written now.
    """

    word = forms.ModelChoiceField(
        Word.objects.none(),
        required=False,
        error_messages={"invalid_choice": _("This word has been removed from the lesson.")},
    )
    text = LineField(max_length=naming.LONGEST_WORD, required=False)

    def __init__(self, data: Any, files: Any, *, lesson: Lesson) -> None:
        super().__init__(data, files)
        self.words = self.fields["word"].queryset = lesson.words.filter(retired_at=None)  # type: ignore[attr-defined]

    def clean(self) -> None:
        if self.errors:
            return
        if word := self.cleaned_data.pop("word"):
            self.cleaned_data["text"] = word.text
        elif not self.cleaned_data["text"]:
            names = [str(getattr(self.files.get("picture") or self.files["video"], "name", ""))]
            [found] = naming.match(names, self.words.values_list("text", flat=True))
            if not found.is_clear:
                raise forms.ValidationError(
                    _("Which word is this? Name the file after it, such as ball.mp4.")
                )
            self.cleaned_data["text"] = found.word


class ReferenceForm(FileForm):
    speaker_name = LineField(label=_("Speaker"), max_length=150)
    video = VideoField(label=_("Reference video"))
    key = forms.UUIDField(required=False)
    replaces = forms.UUIDField(required=False)
    is_retake = forms.BooleanField(required=False)


class PictureForm(FileForm):
    picture = forms.FileField(label=_("Picture"))

    def clean_picture(self) -> File:
        return pictures.shrunk(self.cleaned_data["picture"])
