import asyncio
import re

import pytest
from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from channels.testing import WebsocketCommunicator
from django.conf import settings

from generation.web import changes, visitors
from tests.support.visitors import Browser
from turing.asgi import application

pytestmark = pytest.mark.django_db(transaction=True)
SKETCH = {"type": "pen", "strokes": [[[1.0, 2.0], [3.0, 4.0]]]}


def socket(url, browser, origin="http://testserver"):
    cookie = f"{visitors.COOKIE}={browser.cookies[visitors.COOKIE].value}"
    headers = {"host": "testserver", "cookie": cookie} | ({"origin": origin} if origin else {})
    return WebsocketCommunicator(
        application, url, [(k.encode(), v.encode()) for k, v in headers.items()]
    )


@async_to_sync
async def admits(*arguments):
    communicator = socket(*arguments)
    connected, _ = await communicator.connect()
    await communicator.disconnect()
    return connected


def sockets_of(browser, room):
    pages = browser.get(room).text + browser.get(f"{room}wall/").text
    return {kind: url for url, kind in re.findall(r'"(/ws/(\w+)/[^"]+)"', pages)}


def new_room(browser):
    return browser.post("/rooms/new/").url.removesuffix("wall/")


@pytest.mark.parametrize("kind", ["changes", "pen", "wall"])
def test_a_socket_admits_only_its_own_browser_from_its_own_site_to_its_own_topic(kind):
    owner = Browser()
    urls = sockets_of(owner, new_room(owner))
    url, other_kind = urls[kind], "wall" if kind == "pen" else "pen"
    assert admits(url, owner)
    assert not admits(url, Browser())
    assert not admits(url, owner, "http://testserver:8001")
    assert not admits(url, owner, None)
    assert not admits(url.replace(".", ".9", 1), owner)
    assert not admits(url.replace(kind, other_kind, 1), owner)


def test_an_unknown_socket_is_turned_away():
    assert not admits("/ws/other/", Browser())


def test_a_burst_of_changes_is_announced_first_and_last_and_only_to_its_topic():
    browser = Browser()
    mine, other = (sockets_of(browser, new_room(browser))["changes"] for _ in range(2))

    async def listen():
        listeners = [socket(url, browser) for url in (mine, other)]
        for listener in listeners:
            await listener.connect()
        for _ in range(2):
            for _ in range(50):
                changes.announcer().post(re.search(r"collection\.\d+", mine)[0])
            assert await listeners[0].receive_json_from(10) == {"type": "changed"}
        for listener in listeners:
            await listener.receive_nothing(2 * changes.PAUSE)
            await listener.disconnect()
        return [listener.output_queue.qsize() for listener in listeners]

    spare, astray = asyncio.run(listen())
    assert spare < 5 and astray == 0


def test_a_wall_hears_sound_strokes_under_a_pseudonym_and_then_the_pen_leaving():
    host, drawer = Browser(), Browser()
    room = new_room(host)
    wall_url, pen_url = sockets_of(host, room)["wall"], sockets_of(drawer, room)["pen"]

    async def draw():
        wall, pen = socket(wall_url, host), socket(pen_url, drawer)
        await wall.connect(), await pen.connect()
        await pen.send_json_to({"type": "pen", "strokes": [[["<script>", 2]]]})
        await pen.send_to(bytes_data=b"\0")
        await pen.send_json_to({**SKETCH, "pen": "someone else"})
        heard = [await wall.receive_json_from(10)]
        await pen.disconnect()
        heard.append(await wall.receive_json_from(10))
        await wall.disconnect()
        return heard

    moving, lifted = asyncio.run(draw())
    assert (moving["strokes"], lifted["strokes"]) == (SKETCH["strokes"], [])
    assert moving["pen"] == lifted["pen"] != "someone else"
    assert moving["pen"] not in drawer.id.hex


def test_a_ping_brings_back_a_socket_that_the_channel_layer_has_forgotten():
    browser = Browser()
    url = sockets_of(browser, new_room(browser))["changes"]
    topic = re.search(r"collection\.\d+", url)[0]

    async def listen():
        await (listener := socket(url, browser)).connect()
        layer = get_channel_layer()
        if settings.REDIS_URL:
            await layer.connection(0).delete(layer._group_key(topic))
        else:
            del layer.groups[topic]
        await listener.send_json_to({"type": "ping"})
        heard = [await listener.receive_json_from(10)]
        changes.announcer().post(topic)
        heard.append(await listener.receive_json_from(10))
        await listener.disconnect()
        return [message["type"] for message in heard]

    assert asyncio.run(listen()) == ["pong", "changed"]
