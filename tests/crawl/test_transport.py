"""Our transport and httpx's own are given the same bytes, and must make the same of them."""

import asyncio
import ssl

import httpx
import pytest

from sotabook.scraper.client import exchange
from sotabook.scraper.failures import PassingError
from sotabook.scraper.transport import DirectTransport

OK = b"HTTP/1.1 200 OK\r\n"
PLAIN = OK + b"Content-Length: 5\r\n\r\nhello"
CHUNKED = OK + b"Transfer-Encoding: chunked\r\n\r\n2\r\nhe\r\n3;x=y\r\nllo\r\n"


@pytest.fixture(params=["ours", "httpx's"])
def talk(request):
    """Ask once for each reply. One that ends in None hangs up. Gives outcomes and connections."""

    async def run(replies, step):
        waiting, connections, outcomes = list(replies), [], []

        async def serve(reader, writer):
            connections.append(writer)
            try:
                while await reader.readuntil(b"\r\n\r\n"):
                    data, *hangs_up = waiting.pop(0)
                    for start in range(0, len(data), step):
                        writer.write(data[start : start + step])
                        await writer.drain()
                        await asyncio.sleep(0)
                    if hangs_up:
                        break
            except (asyncio.IncompleteReadError, ConnectionError):
                pass
            finally:
                writer.close()

        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        ours = request.param == "ours"
        transport = DirectTransport(tls) if ours else httpx.AsyncHTTPTransport(verify=tls)
        server = await asyncio.start_server(serve, "127.0.0.1", 0)
        url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/"
        async with server, httpx.AsyncClient(transport=transport) as client:
            for _ in replies:
                try:
                    reply = await asyncio.wait_for(exchange(client, url, {}, 1 << 22), 30)
                    outcomes.append((reply.status, reply.body))
                except PassingError:
                    outcomes.append("failed")
                await asyncio.sleep(0.02)
        return outcomes, len(connections)

    return lambda *replies, step=1 << 16: asyncio.run(run(replies, step))


@pytest.mark.parametrize("step", [1, 1 << 16])
@pytest.mark.parametrize(
    "reply",
    [
        PLAIN,
        CHUNKED + b"0\r\n\r\n",
        CHUNKED + b"0\r\nTrailer: x\r\n\r\n",
        b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + PLAIN,
        PLAIN.replace(b"\r\n", b"\n"),
        PLAIN.replace(OK, OK + b"X-Name: caf\xe9\r\n"),
    ],
)
def test_a_whole_reply_is_read_and_its_connection_used_again(talk, reply, step):
    assert talk([reply], [reply], step=step) == ([(200, b"hello")] * 2, 1)


@pytest.mark.parametrize(
    "reply",
    [
        [b"HTTP/1.0 200 OK\r\n\r\nhello", None],
        [PLAIN, None],
        [PLAIN.replace(OK, OK + b"Connection: close\r\n")],
    ],
)
def test_a_connection_that_the_server_ends_is_replaced(talk, reply):
    assert talk(reply, [PLAIN]) == ([(200, b"hello")] * 2, 2)


@pytest.mark.parametrize(
    "reply",
    [
        [b"", None],
        [OK, None],
        [PLAIN[:-1], None],
        [CHUNKED, None],
        [CHUNKED + b"zz\r\n"],
        [b"SSH-2.0-Server\r\n\r\n"],
        [OK + b"Content-Length: 5\r\nContent-Length: 3\r\n\r\nhello"],
        [OK + b"X-Endless: " + b"x" * (2 << 20)],
    ],
    ids=lambda reply: repr(reply[0][-30:]),
)
def test_a_cut_or_garbled_reply_fails_and_leaves_the_next_unharmed(talk, reply):
    assert talk(reply, [PLAIN]) == (["failed", (200, b"hello")], 2)


def test_a_304_has_no_body_whatever_length_it_states(talk):
    unchanged = b"HTTP/1.1 304 Not Modified\r\nContent-Length: 5\r\n\r\n"
    assert talk([unchanged], [PLAIN]) == ([(304, b""), (200, b"hello")], 1)


@pytest.mark.parametrize("talk", ["ours"], indirect=True)
def test_a_reply_that_was_not_asked_for_is_never_taken_for_the_next(talk):
    stray = PLAIN.replace(b"hello", b"stray")
    assert talk([PLAIN + stray], [PLAIN]) == ([(200, b"hello")] * 2, 2)
