"""Job queues whose failure costs no request: `find_lost_jobs` queues again what they missed."""

from typing import Any

import huey

from tutor.media import outages


class _Forgiving(huey.Huey):
    def enqueue(self, task: Any) -> None:
        with outages.carrying_on("Could not queue %s. It will be found again.", task):
            super().enqueue(task)


class SqliteQueue(_Forgiving, huey.SqliteHuey):
    pass


class RedisQueue(_Forgiving, huey.PriorityRedisHuey):
    pass
