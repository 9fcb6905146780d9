import os
import subprocess
import sys
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tutor import tasks
from tutor.practice.models import Schedule
from tutor.practice.schedule import scheduling
from tutor.practice.schedule.scheduling import Result

SYDNEY = ZoneInfo("Australia/Sydney")


@pytest.fixture
def start_with(tmp_path):
    def start(**variables):
        env = {k: v for k, v in os.environ.items() if k != "LIPTUTOR_TIME_ZONE"}
        env |= {"LIPTUTOR_DATA": str(tmp_path), **variables}
        command = [sys.executable, "-m", "manage", "diffsettings", "--all"]
        return subprocess.run(command, env=env, capture_output=True, text=True)

    return start


def test_days_follow_the_machines_zone_unless_one_is_given(start_with):
    assert "TIME_ZONE = 'Australia/Sydney'" in start_with(TZ="Australia/Sydney").stdout
    given = start_with(TZ="Australia/Sydney", LIPTUTOR_TIME_ZONE="Asia/Tokyo")
    assert "TIME_ZONE = 'Asia/Tokyo'" in given.stdout


@pytest.mark.parametrize(
    ("variables", "advice"),
    [
        ({"LIPTUTOR_TIME_ZONE": "Australia/Sidney"}, "Did you mean Australia/Sydney?"),
        ({"LIPTUTOR_TIME_ZONE": "new york"}, "Did you mean America/New_York?"),
        ({"LIPTUTOR_TIME_ZONE": "Europe"}, "such as Europe/London"),
    ],
)
def test_a_zone_that_is_not_known_gets_one_line(start_with, variables, advice):
    ended = start_with(**variables)
    [line] = ended.stderr.splitlines()
    assert ended.returncode and advice in line


def test_a_change_of_zone_recounts_stars_and_reviews(
    settings, monkeypatch, learner, classmate, reference, make_attempt
):
    for who in (learner, classmate):
        for hour, minute in ((10, 55), (11, 5)):
            make_attempt(learner=who, created_at=datetime(2026, 2, 2, hour, minute, tzinfo=SYDNEY))
        assert scheduling.refresh(who, reference.word).success_days == 2
    settings.TIME_ZONE = SYDNEY.key
    monkeypatch.setattr(scheduling, "BATCH", 1)
    tasks.resume()
    due = datetime(2026, 2, 4, tzinfo=SYDNEY)
    assert list(Schedule.objects.values_list("success_days", "due_at")) == [(1, due)] * 2


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.sampled_from(["UTC", "Australia/Sydney", "America/Los_Angeles", "Pacific/Kiritimati"]),
    st.dictionaries(st.integers(0, 60), st.tuples(st.times(), st.sampled_from(Result)), min_size=1),
)
def test_the_hour_of_practice_does_not_move_the_next_review(zone, days):
    first, zone = date(2026, 3, 1), ZoneInfo(zone)  # the clocks change within these 60 days
    log = [
        (datetime.combine(first + timedelta(days=day), hour, zone), result)
        for day, (hour, result) in sorted(days.items())
    ]
    at_noon = [(moment.replace(hour=12, minute=0, second=0), result) for moment, result in log]
    with timezone.override(zone):
        assert scheduling.replay(log).card == scheduling.replay(at_noon).card
