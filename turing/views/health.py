"""For a load balancer or a monitor: 200 if this process can store and queue work, or else 503."""

from dataclasses import asdict

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import path
from django.views.decorators.cache import never_cache

from generation.jobs import jobs
from generation.jobs.worker import DATABASE_DOWN
from generation.models import Job
from generation.web import disk


@never_cache
def health(request: HttpRequest) -> JsonResponse:
    try:
        queues = [asdict(jobs.depth(queue)) for queue in Job.Queue.values]
    except DATABASE_DOWN:
        queues = []
    report = {"database": bool(queues), "disk": disk.has_room(), "broker": _broker_answers()}
    return JsonResponse({**report, "queues": queues}, status=200 if all(report.values()) else 503)


def _broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True
    import redis  # slow to import, and an embedded site never needs it

    try:
        with redis.from_url(settings.REDIS_URL, socket_timeout=1, retry=None) as broker:
            return bool(broker.ping())
    except redis.RedisError:
        return False


urlpatterns = [path("health/", health, name="health")]
