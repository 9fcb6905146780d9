from uuid import UUID

from django.db import models

from tutor.accounts import tokens


class Erasure(models.Model):
    """All that stays of an erased account, so that no backup brings it back."""

    digest = models.CharField(primary_key=True, max_length=64)

    def __str__(self) -> str:
        return self.digest

    @staticmethod
    def digest_of(user_id: UUID) -> str:
        return tokens.digest(str(user_id))
