"""A copy of the course, opened by the launcher, and a headless browser to work in it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time

import pytest
from playwright.sync_api import expect, sync_playwright

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Neither the server nor the browser may reach beyond this machine.
LAB_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
BROWSER_OPTIONS = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def wait_until_listening(port, server):
    for _ in range(600):
        assert server.poll() is None, "JupyterLab stopped."
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    pytest.fail("JupyterLab did not start within a minute.")


@pytest.fixture
def course(tmp_path):
    return tmp_path / "course"


@pytest.fixture
def lab_url(course, tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token, home = secrets.token_hex(), str(tmp_path / "jupyter")
    private = {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home, "JUPYTER_TOKEN": token}
    command = [sys.executable, "-m", "collab_course.launcher", course, f"--port={port}"]
    as_a_learner = {"COURSE_WORK_DIR": "", "COURSE_PROGRESS": "1", "COURSE_CHECKS": ""}
    env = {**os.environ, **private, **as_a_learner}
    with subprocess.Popen([*command, *LAB_OPTIONS], env=env) as server:
        try:
            wait_until_listening(port, server)
            yield lambda path="": f"http://127.0.0.1:{port}/{path}?token={token}"
        finally:
            server.terminate()


@pytest.fixture
def page():
    program = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert program, f"These tests need one of {BROWSERS} on the PATH."
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=BROWSER_OPTIONS)
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(30_000)
        yield page
        browser.close()
