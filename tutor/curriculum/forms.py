"""Forms for lessons, words, references and takes."""

from datetime import date
from typing import Any

from django import forms
from django.conf import settings
from django.conf.locale import LANG_INFO
from django.core.files import File
from django.utils.translation import gettext_lazy as _

from tutor.accounts.class_forms import DayInput, LineField
from tutor.accounts.models import Class, User
from tutor.analysis import phonetics
from tutor.bank import emoji
from tutor.curriculum import authoring, naming, pictures
from tutor.curriculum.homework_form import ARCHIVED, not_past
from tutor.curriculum.models import Lesson, Reference, Word
from tutor.curriculum.word_forms import WordsForm
from tutor.media import kinds
from tutor.media.fields import VideoField


class LessonForm(forms.Form):
    title = LineField(label=_("Lesson title"), max_length=150)
    language = forms.ChoiceField(
        label=_("Language of the words"),
        help_text=_("Sound is checked by a dictionary in English, and else by your recordings."),
        required=False,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        names = {
            code: f"{_(str(info['name']))}"
            for code, info in LANG_INFO.items()
            if "name" in info and ("-" not in code or code == "zh-hans")
        }
        if current := self.initial.setdefault("language", settings.LANGUAGE_CODE):
            names.setdefault(current, current)
        choices = sorted(names.items(), key=lambda choice: choice[1])
        self.fields["language"].choices = [*choices, ("", _("Another language"))]  # type: ignore[attr-defined]


class NewLessonForm(LessonForm, WordsForm):
    field_order = ["title", "words", "language"]

    def __init__(self, *args: Any, author: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["words"].required = False
        add_classes_field(self, author)


def add_classes_field(form: forms.Form, author: User) -> None:
    if classes := Class.objects.active().taught_by(author):
        form.fields["classes"] = forms.ModelMultipleChoiceField(
            classes,
            label=_("Assign to"),
            required=False,
            initial=classes if len(classes) == 1 else None,
            widget=forms.CheckboxSelectMultiple,
        )


class AssignmentForm(forms.Form):
    to = forms.ChoiceField(label=_("Assign to"))
    due_on = forms.DateField(label=_("Due date (optional)"), required=False, widget=DayInput)

    def __init__(self, *args: Any, instructor: User, lesson: Lesson, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lesson = lesson
        classes = Class.objects.active().taught_by(instructor)
        learners = User.objects.active().filter(classes__in=classes).distinct()
        self.targets: dict[str, Class | User] = {str(one.pk): one for one in classes}
        self.targets |= {str(one.pk): one for one in learners}
        self.fields["to"].choices = [  # type: ignore[attr-defined]
            (_("A class"), [(one.pk, one.name) for one in classes]),
            (_("One learner"), [(one.pk, str(one)) for one in learners]),
        ]

    def clean_to(self) -> Class | User:
        target = self.targets[self.cleaned_data["to"]]
        if not authoring.may_assign(self.lesson, target):
            raise forms.ValidationError(
                _(
                    "A colleague who does not teach %s looks after this lesson. "
                    "Make a copy, and assign that."
                )
                % target
            )
        return target

    def clean_due_on(self) -> date | None:
        return not_past(self.cleaned_data["due_on"])

    def clean(self) -> None:
        if self.lesson.archived_at:
            raise forms.ValidationError(ARCHIVED)


class SoundsField(LineField):
    key = phonetics.KEY

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.template_name = "curriculum/_sounds_field.html"


class WordForm(forms.Form):
    text = LineField(label=_("Word"), max_length=naming.LONGEST_WORD)
    given_sounds = SoundsField(
        label=_("Its sounds"),
        help_text=_(
            "Write it as it is said: sh-uh-v-aw-n, or shuh-VAWN with the stress in capitals. "
            "IPA works too. Leave this empty for the dictionary’s."  # noqa: RUF001
        ),
        max_length=phonetics.LONGEST_GIVEN,
        required=False,
        widget=forms.TextInput({"autocapitalize": "none", "spellcheck": "false", "lang": "en"}),
    )
    tip = LineField(label=_("Tip for the learner"), max_length=300, required=False)
    place = forms.IntegerField(label=_("Place in the lesson"), min_value=1, max_value=9999)
    picture = forms.FileField(
        label=_("Picture"),
        required=False,
        widget=forms.FileInput(attrs={"accept": kinds.PICTURE_ACCEPT}),
    )
    remove_picture = forms.BooleanField(
        label=_("Remove the picture"), required=False, label_suffix=""
    )
    given_emoji = forms.RegexField(
        emoji.PATTERN,
        label=_("Emoji, shown if there is no picture"),
        max_length=emoji.LONGEST,
        required=False,
        strip=True,
        error_messages={"invalid": _("Type or paste one emoji, or leave this empty.")},
    )
    sign_clip = VideoField(label=_("Sign-language clip"), required=False, short=True)
    remove_sign_clip = forms.BooleanField(
        label=_("Remove the clip"), required=False, label_suffix=""
    )

    def __init__(self, data: Any, files: Any, *, word: Word) -> None:
        initial = {"text": word.text, "tip": word.tip, "place": authoring.place_of(word)}
        super().__init__(data, files, initial=initial)
        self.word = word
        self.initial["given_emoji"] = word.emoji
        self.initial["given_sounds"] = word.written_sounds
        if not phonetics.has_sounds(word.lesson.language):
            del self.fields["given_sounds"]
        if not word.picture:
            del self.fields["remove_picture"]
        if not (word.sign_clip or word.sign_problem):
            del self.fields["remove_sign_clip"]

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        others = self.word.lesson.words.filter(retired_at=None).exclude(pk=self.word.pk)
        if naming.folded(text) in (naming.folded(word.text) for word in others):
            raise forms.ValidationError(_("This lesson has that word already."))
        return text

    def clean_given_sounds(self) -> str:
        """As they are stored: empty where they are the dictionary's."""
        word, language = self.word, self.word.lesson.language
        text, typed = self.cleaned_data.get("text", word.text), self.cleaned_data["given_sounds"]
        usual = phonetics.written(text, language)
        if "given_sounds" not in self.data or typed == word.written_sounds:
            is_another_word = usual and usual != phonetics.written(word.text, language)
            return "" if is_another_word else word.given_sounds
        try:
            given = phonetics.written(phonetics.spoken(text, typed), language)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None
        if len(given) > phonetics.LONGEST_GIVEN:
            raise forms.ValidationError(_("These are too many sounds. Make the phrase shorter."))
        return "" if given == usual else given

    def clean_given_emoji(self) -> str | None:
        """Left alone, the bank's emoji goes on following the text."""
        typed: str = self.cleaned_data["given_emoji"]
        return self.word.given_emoji if typed == self.word.emoji else typed

    def clean_picture(self) -> File | None:
        return (picture := self.cleaned_data["picture"]) and pictures.shrunk(picture)


class TakeForm(forms.Form):
    SHORTEST_SECONDS = 0.1

    start = forms.FloatField(label=_("Start, in seconds"), min_value=0)
    end = forms.FloatField(label=_("End, in seconds"), min_value=0)

    def __init__(self, *args: Any, reference: Reference) -> None:
        super().__init__(*args)
        self.duration = reference.duration or 0

    def clean(self) -> None:
        if self.errors:
            return
        end = self.cleaned_data["end"] = min(self.cleaned_data["end"], self.duration)
        if end - self.cleaned_data["start"] < self.SHORTEST_SECONDS:
            raise forms.ValidationError(_("A take must end after it starts, and lie in the video."))


class ImportForm(forms.Form):
    file = forms.FileField(
        label=_("Lesson file"),
        help_text=_("A .liplesson file from another Lip Tutor."),
    )

    def clean_file(self) -> File:
        file = self.cleaned_data["file"]
        if file.size > settings.MAX_LESSON_BYTES:
            limit = settings.MAX_LESSON_BYTES // 2**20
            raise forms.ValidationError(_("This file is over the limit of %d MB.") % limit)
        return file
