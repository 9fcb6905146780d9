"""Form fields for uploads."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext as _

from tutor.media import kinds


class VideoField(forms.FileField):
    """Checks only the size. Whether it is a video is for a worker to find out."""

    widget = forms.FileInput(attrs={"accept": kinds.VIDEO_ACCEPT})

    def __init__(self, *, short: bool = False, **options: Any) -> None:
        super().__init__(**options)
        self.short = short

    def validate(self, value: Any) -> None:
        super().validate(value)
        limit = settings.MAX_ATTEMPT_BYTES if self.short else settings.MAX_UPLOAD_BYTES
        if value and value.size > limit:
            raise forms.ValidationError(
                _("This video is over the limit of %(limit)d MB."), params={"limit": limit // 2**20}
            )
