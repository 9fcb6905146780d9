from django import forms
from django.contrib.auth import password_validation
from django.utils.translation import gettext_lazy as _

from tutor.accounts.microphone import counts_field
from tutor.accounts.models import Role, User


class AccountForm(forms.ModelForm):
    """A new account. `save(commit=False)` gives a user who still needs a role."""

    password1 = forms.CharField(
        label=_("Password"),
        help_text=_("At least 8 characters."),
        strip=False,
        validators=[password_validation.validate_password],
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )
    password2 = forms.CharField(
        label=_("Repeat the password"),
        strip=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password"}),
    )

    class Meta:
        model = User
        fields = ["name", "username"]
        widgets = {"username": forms.TextInput(attrs={"autocapitalize": "none"})}

    def clean_password2(self) -> str:
        repeated: str = self.cleaned_data["password2"]
        if self.cleaned_data.get("password1", repeated) != repeated:
            raise forms.ValidationError(_("The two passwords are different."))
        return repeated

    def save(self, commit: bool = True) -> User:
        self.instance.set_password(self.cleaned_data["password1"])
        return super().save(commit)


class FirstAccountForm(AccountForm):
    """The first account is an instructor's, or that of someone who practises on their own."""

    use = forms.ChoiceField(
        label=_("How will you use Lip Tutor?"),
        choices=[(Role.INSTRUCTOR, _("I teach")), (Role.LONE_LEARNER, _("I practise on my own"))],
        initial=Role.INSTRUCTOR,
        required=False,
        widget=forms.RadioSelect,
    )
    counts = counts_field()

    def save(self, commit: bool = True) -> User:
        is_alone = self.cleaned_data["use"] == Role.LONE_LEARNER
        self.instance.counts = self.cleaned_data["counts"] if is_alone else ""
        return super().save(commit)
