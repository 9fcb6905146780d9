"""`liptutor import-lesson`: a lesson from a folder of videos or a lesson file."""

import re
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from tqdm import tqdm

from tutor.accounts.models import Role, User
from tutor.accounts.text import one_line
from tutor.analysis import api
from tutor.curriculum import overview, tasks
from tutor.curriculum.models import Lesson
from tutor.curriculum.sharing import archives, contents, folders, manifest
from tutor.media import outages


class Command(BaseCommand):
    help = "Make a lesson from a folder of videos named by their words, or from a lesson file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("source", type=Path, metavar="FOLDER", help="or a .liplesson file")
        parser.add_argument("--owner", default="", help="a username (default: the first account)")
        parser.add_argument("--title", default="", help="default: the folder's name")
        parser.add_argument("--speaker", default="", help="who speaks (default: the owner)")
        parser.add_argument("--language", default="en", help="of a folder's words (default: en)")

    def handle(self, *args: Any, source: Path, owner: str, **options: Any) -> None:
        if not source.exists():
            raise CommandError(f"There is no folder or file at {source}.")
        if not re.match(manifest.LANGUAGE, options["language"]):
            raise CommandError("--language takes a code such as en or pt-BR.")
        call_command("migrate", verbosity=0)
        try:
            lesson = self.store(source, _author(owner), options)
        except (manifest.BadLesson, OSError) as error:
            raise CommandError(error) from error
        this = Lesson.objects.filter(pk=lesson.pk)
        try:
            for job, pk in tqdm(tasks.unfinished(this), "Checking", disable=None, leave=False):
                with outages.carrying_on("Left for the server to check: %s", pk):
                    job.call_local(pk)
        finally:
            api.stop()
        self.report(lesson)

    def store(self, source: Path, author: User, options: dict[str, Any]) -> Lesson:
        title, speaker = (one_line(options[name])[:150] for name in ("title", "speaker"))
        if source.is_file():
            with source.open("rb") as stream:
                return archives.read(stream, owner=author, title=title)
        found, left_out = folders.read(
            source,
            title=title or one_line(source.resolve().name)[:150] or "Lesson",
            speaker=speaker or author.name,
            language=options["language"],
        )
        for path in left_out:
            self.stdout.write(f"Left out, since it is no video or picture of a named word: {path}")
        return contents.store(found, owner=author)

    def report(self, lesson: Lesson) -> None:
        states = overview.states(lesson)
        for state in states:
            line = f"{state.word}: {len(state.takes)} take{'' if len(state.takes) == 1 else 's'}"
            if alike := state.word.look_alikes.all():
                line += f" (looks like {', '.join(map(str, alike))})"
            self.stdout.write(" ".join([line + ".", *state.warnings]))
        for reference in overview.unusable_files(lesson):
            self.stdout.write(f"{reference.word}: not added. {reference.advice}")
        to_fix = sum(bool(state.warnings or not state.is_ready) for state in states)
        self.stdout.write(
            f'Imported "{lesson}" for {lesson.owner}. '
            f"Words: {len(states)}. To fix: {to_fix or 'nothing'}."
        )
        if not any(state.is_ready for state in states):
            raise CommandError("No word has a take that can be used.")


def _author(username: str) -> User:
    authors = User.objects.active().filter(role__in=[Role.INSTRUCTOR, Role.LONE_LEARNER])
    if username:
        authors = authors.filter(username=User.normalize_username(username))
    if author := authors.order_by("created_at").first():
        return author
    raise CommandError(
        f"No instructor has the username {username}."
        if username
        else "A lesson needs an owner. Run `liptutor serve` and create the first account."
    )
