from django.apps import AppConfig


class PracticeConfig(AppConfig):
    name = "tutor.practice"

    def ready(self) -> None:
        from tutor.practice.schedule import scheduling  # noqa: F401 (it listens for changed words)
