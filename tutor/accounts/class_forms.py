"""Forms for running a class."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from tutor.accounts.forms import AccountForm
from tutor.accounts.microphone import counts_field
from tutor.accounts.models import Class, Role, User
from tutor.accounts.models.looks import Look
from tutor.accounts.text import one_line


class LineField(forms.CharField):
    """A name, a title or a word, in any script."""

    def to_python(self, value: Any) -> str:
        return one_line(super().to_python(value) or "")

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {"dir": "auto"}


class DayInput(forms.DateInput):
    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


class NewClassForm(forms.ModelForm):
    name = LineField(label=_("Class name"), max_length=150)
    counts = counts_field()

    class Meta:
        model = Class
        fields = ["name", "counts"]


class ClassForm(NewClassForm):
    term_ends_on = forms.DateField(
        label=_("End of term"),
        help_text=_("Offered when you record consent to keep a learner's first and pinned videos."),
        required=False,
        widget=DayInput(),
    )

    class Meta:
        model = Class
        fields = ["name", "counts", "term_ends_on"]


class ConsentTick(forms.Form):
    """For the forms that add learners. A class that keeps no video has no need of it."""

    def __init__(self, *args: Any, school_class: Class, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if school_class.keeps_video:
            self.fields["has_consent"] = forms.BooleanField(
                label=_("A parent or guardian has agreed to keeping video and sound")
                if school_class.uses_microphone
                else _("A parent or guardian has agreed to keeping video"),
                label_suffix="",
                help_text=_("Without this they can practise, but replays show only drawn lips."),
                required=False,
            )


class NewLearnerForm(ConsentTick, AccountForm):
    def __init__(self, *args: Any, school_class: Class, **kwargs: Any) -> None:
        super().__init__(*args, school_class=school_class, **kwargs)
        self.archived = school_class.learners.exclude(archived_at=None)

    def clean_username(self) -> str:
        username = User.normalize_username(self.cleaned_data["username"])
        if holder := self.archived.filter(username=username).first():
            told = _("%s, who is archived, has this username. Restore them, or choose another.")
            raise forms.ValidationError(told % holder.name)
        return username


class LearnerForm(forms.ModelForm):
    name = LineField(label=_("Name"), max_length=150)
    mark = LineField(
        label=_("Told apart by"),
        help_text=_(
            "Shown after the name, where two learners have the same one. Such as “Year 2”."
        ),
        max_length=30,
        required=False,
    )
    counts = counts_field(can_follow_class=True)
    look = forms.ChoiceField(
        label=_("How their pages look"),
        label_suffix="",
        choices=Look,
        required=False,
        widget=forms.RadioSelect,
    )
    language = forms.ChoiceField(
        label=_("Language of their pages"),
        help_text=_("Their card, homework sheet, report and export are in it too."),
        choices=[("", _("The same as their browser")), *settings.LANGUAGES],
        required=False,
    )

    class Meta:
        model = User
        fields = ["name", "mark", "counts", "look", "language"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["look"] = self.instance.shown_look


class MoveForm(forms.Form):
    def __init__(self, *args: Any, instructor: User, source: Class, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.targets = Class.objects.active().taught_by(instructor).exclude(pk=source.pk)
        self.fields["target"] = forms.ModelChoiceField(
            self.targets, label=_("Move to"), empty_label=None
        )


class CoInstructorForm(forms.Form):
    username = forms.CharField(
        label=_("Their username"),
        help_text=_("For an instructor who has an account here already."),
        widget=forms.TextInput(attrs={"autocapitalize": "none"}),
    )

    def clean_username(self) -> User:
        username = User.normalize_username(self.cleaned_data["username"])
        found = User.objects.active().filter(role=Role.INSTRUCTOR, username=username).first()
        if found is None:
            raise forms.ValidationError(_("No instructor has this username."))
        return found
