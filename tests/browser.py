"""A Jupyter server on a free local port, and a page in Chromium that can reach nothing else."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

TOKEN = "test"
OPTIONS = [
    "--ip=127.0.0.1",
    "--port=0",
    "--allow-root",
    "--no-browser",
    f"--IdentityProvider.token={TOKEN}",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.news_url=None",
]
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium")


@contextmanager
def jupyter(module, folder, home):
    """Serve `folder` with "jupyterlab" or "jupyter_server", and give the address."""
    own = {
        name: str(home / name) for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR")
    }
    log = home / "server.log"
    with log.open("wb") as stream:
        command = [sys.executable, "-m", module, *OPTIONS]
        server = subprocess.Popen(command, cwd=folder, env=os.environ | own, stdout=stream, stderr=stream)
    try:
        while not (found := re.search(r"http://127.0.0.1:[1-9]\d*", log.read_text("utf-8"))):
            assert server.poll() is None, log.read_text("utf-8")
            time.sleep(0.1)
        yield found[0]
    finally:
        server.terminate()
        server.wait()


@contextmanager
def open_page(address, **options):
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page(**options)
        page.set_default_timeout(120_000)
        page.route(lambda url: not url.startswith((address, "file:")), lambda route: route.abort())
        yield page
