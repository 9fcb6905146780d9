from django.apps import AppConfig


class GoalsConfig(AppConfig):
    name = "tutor.goals"

    def ready(self) -> None:
        from tutor.goals import setting  # noqa: F401 (it listens for attempts and rulings)
