import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from collab_course.data.movielens import descriptions, download, releases
from collab_course.data.movielens.loading import load_movielens
from collab_course.data.movielens.releases import DataUnavailable, Release
from tests.data.movielens.mini_releases import zipped

NAME = "ml-latest-small"
ZIP = zipped(NAME)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        fault = self.server.fault
        if fault == "not found":
            return self.send_error(404)
        if fault == "hung up":
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body := self.server.body)))
        self.end_headers()
        self.wfile.write({None: body, "corrupt": body[::-1]}.get(fault, body[:50]))
        if fault == "stalled":
            self.server.released.wait(5)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.fault, server.requests, server.released = None, 0, threading.Event()
    server.body = ZIP
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    # Downloads are allowed only now that the one address they can go to is this server.
    for source in releases, descriptions:
        monkeypatch.setattr(source, "BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("MOVIELENS_OFFLINE", "0")
    monkeypatch.delenv("MOVIELENS_DIR", raising=False)
    monkeypatch.setitem(
        releases.RELEASES, NAME, Release(NAME, 2, hashlib.sha256(ZIP).hexdigest(), "")
    )
    monkeypatch.setattr(download, "cache_folder", lambda: tmp_path)
    yield server
    server.released.set()
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("bars", ["0", "1"])
def test_a_download_is_cached(bars, server, tmp_path, monkeypatch):
    monkeypatch.setenv("COURSE_PROGRESS", bars)
    assert len(load_movielens(NAME).ratings) == len(load_movielens(NAME).ratings) == 2
    assert server.requests == 1
    assert [path.name for path in tmp_path.iterdir()] == [f"{NAME}.zip"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("not found", "404"),
        ("hung up", "download failed"),
        ("cut off", "download failed"),
        ("stalled", "timed out"),
        ("corrupt", "wrong checksum.*may have replaced"),
    ],
)
def test_a_failure_says_what_to_do_and_leaves_nothing(fault, cause, server, tmp_path, monkeypatch):
    server.fault = fault
    with monkeypatch.context() as patch, pytest.raises(DataUnavailable, match=cause) as raised:
        patch.setattr(download, "TIMEOUT_SECONDS", 0.5 if fault == "stalled" else 10)
        load_movielens(NAME)
    assert f"put the zip in {tmp_path}" in str(raised.value)
    assert not list(tmp_path.iterdir())
    server.fault = None
    assert len(load_movielens(NAME).ratings) == 2


def test_offline_makes_no_request(server, monkeypatch):
    monkeypatch.setenv("MOVIELENS_OFFLINE", "1")
    with pytest.raises(DataUnavailable):
        load_movielens(NAME)
    assert server.requests == 0


def test_a_zip_placed_by_hand_is_used_whatever_its_checksum(server, tmp_path):
    (tmp_path / f"{NAME}.zip").write_bytes(ZIP + b"\0")
    assert len(load_movielens(NAME).ratings) == 2
    assert server.requests == 0


def test_descriptions_are_checked_credited_and_cached(server, monkeypatch, capsys):
    film = {"title": "Up", "year": 2009, "genres": ["Family", "Comedy"], "cast": []}
    server.body = json.dumps([film | {"extract": "Balloons."}, film]).encode()
    monkeypatch.setattr(descriptions, "SHA256", {2000: hashlib.sha256(server.body).hexdigest()})
    server.fault = "corrupt"
    with pytest.raises(DataUnavailable, match=r"(?s)wrong checksum.*put them in"):
        descriptions.load_descriptions()
    server.fault = None
    for _ in range(2):
        films = descriptions.load_descriptions()
        assert films.to_numpy().tolist() == [["Up", 2009, "Family|Comedy", "", "Balloons."]]
    assert server.requests == 2 and "CC BY-SA" in capsys.readouterr().out
