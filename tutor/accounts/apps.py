from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "tutor.accounts"

    def ready(self) -> None:
        from tutor.accounts import namesakes, sessions  # noqa: F401 (they listen for signals)
