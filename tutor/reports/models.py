import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from tutor.accounts.models import User


class Comment(models.Model):
    """An instructor's words on a learner's report."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    learner = models.ForeignKey(User, models.CASCADE, related_name="comments", db_index=False)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    # The days of the report that it was written on, as far as they had passed.
    first = models.DateField()
    last = models.DateField()
    text = models.TextField(_("comments and next steps"), max_length=4000, blank=True)
    saved_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="one_comment_for_a_day", fields=["learner", "last"])
        ]

    def __str__(self) -> str:
        return f"{self.learner}, {self.last}"

    @property
    def version(self) -> str:
        return self.saved_at.isoformat()
