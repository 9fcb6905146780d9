"""Starts Firefox and WebKit as Debian has them. Playwright drives only builds of its own."""

import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest
from selenium import webdriver

FETCHED = Path(__file__).parents[2] / ".cache" / "browsers" / "bin"


def _program(*names):
    path = os.pathsep.join([os.environ["PATH"], str(FETCHED)])
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or pytest.skip(f"needs {names[0]}: run scripts/checkout other-browsers")


def firefox():
    """Its camera and microphone are its own made-up ones: a changing colour, and a tone."""
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("--headless")
    options.set_preference("media.navigator.streams.fake", True)
    options.set_preference("media.navigator.permission.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


@contextmanager
def webkit():
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    driver = _program("WebKitWebDriver")
    screen = [
        _program("Xvfb"),
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-screen",
        "0",
        "1280x900x24",
    ]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            env = os.environ | {"DISPLAY": ":" + xvfb.stdout.readline().strip()}
            options = webdriver.WebKitGTKOptions()
            options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
            options.add_argument("--automation")
            options.add_argument("--enable-media-stream=true")
            with webdriver.WebKitGTK(options, webdriver.WebKitGTKService(driver, env=env)) as page:
                yield page
        finally:
            xvfb.terminate()
