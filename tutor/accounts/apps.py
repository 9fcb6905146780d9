from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "tutor.accounts"

    def ready(self) -> None:
        from tutor.accounts import sessions  # noqa: F401 (it listens for sign-ins)
