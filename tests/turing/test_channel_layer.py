import asyncio

import pytest
from channels_redis.core import RedisChannelLayer

from tests.support.processes import Redis
from turing.settings import REDIS_LAYER

CLASS_SIZE = 200


async def heard_by_a_class(url):
    """Each phone follows a job of its own, and all the jobs end while the web process is busy."""
    config = REDIS_LAYER["CONFIG"]
    layer = RedisChannelLayer(**config | {"hosts": [config["hosts"][0] | {"address": url}]})
    phones = [await layer.new_channel() for _ in range(CLASS_SIZE)]
    for number, phone in enumerate(phones):
        await layer.group_add(f"job.{number}", phone)
        await layer.group_send(f"job.{number}", {"type": "changed"})
    listening = [asyncio.create_task(layer.receive(phone)) for phone in phones]
    heard, _ = await asyncio.wait(listening, timeout=20)
    await layer.close_pools()
    return len(heard)


@pytest.mark.servers
def test_a_burst_of_changes_reaches_every_socket_of_one_process(tmp_path):
    with Redis(tmp_path) as redis:
        assert asyncio.run(heard_by_a_class(redis.url)) == CLASS_SIZE
