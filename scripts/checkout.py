"""What `scripts/setup`, `run` and `test` do, the same on every system. It needs only Python."""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
import venv
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
IS_WINDOWS = os.name == "nt"


def program(name: str) -> str:
    return str(VENV / "Scripts" / f"{name}.exe" if IS_WINDOWS else VENV / "bin" / name)


def setup(requirements: str = "requirements.txt") -> None:
    """Make .venv and install a pinned requirements file and this checkout, if not yet done."""
    stamp = VENV / f"installed-{requirements}"
    described = (ROOT / "pyproject.toml").read_bytes() + (ROOT / requirements).read_bytes()
    wanted = hashlib.sha256(described).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. The first time takes a few minutes.", file=sys.stderr)
    if not Path(program("uv")).exists():
        venv.create(VENV, with_pip=True, symlinks=not IS_WINDOWS)
        _must(program("python"), "-m", "pip", "install", "--quiet", "uv")
    install = program("uv"), "pip", "install", "--quiet", "--python", program("python"), "--no-deps"
    # Without compiled files, a start that cannot write its own cache takes twice as long.
    _must(*install, "--compile-bytecode", "--only-binary", ":all:", "--requirement", requirements)
    _must(*install, "--editable", ".")
    if not str(ROOT).isascii():
        _name_the_checkout_in_ascii()
    stamp.write_text(wanted)


def _name_the_checkout_in_ascii() -> None:
    """The file that points to the checkout is in UTF-8, but Python reads it in the locale's."""
    for pointer in VENV.glob("[Ll]ib/**/site-packages/*lip_tutor*.pth"):
        pointer.unlink()  # it may be a link into uv's cache
        pointer.write_text(os.path.relpath(ROOT, pointer.parent))


def run(*arguments: str) -> NoReturn:
    """Set up whatever is missing, then start Lip Tutor. Arguments go to `liptutor serve`."""
    setup()
    # With no network this gives up within seconds, and the app runs without the speech model.
    subprocess.call([program("liptutor"), "fetch-models", "--wait", "4"])
    _become(program("liptutor"), "serve", *arguments)


def test(*arguments: str) -> NoReturn:
    """Set up whatever is missing, then run the tests. Arguments go to pytest."""
    os.chdir(ROOT)
    setup("requirements-dev.txt")
    chromium()
    _must(program("liptutor"), "fetch-models")
    _become(program("python"), "-m", "pytest", *arguments)


def chromium() -> None:
    """Make sure of one for the tests: LIPTUTOR_CHROMIUM, one on PATH, Playwright's or apt's."""

    def works() -> bool:
        command = [program("python"), "-m", "tests.chromium"]
        return subprocess.call(command, cwd=ROOT, stderr=subprocess.DEVNULL) == 0

    if works():
        return
    if chosen := os.environ.get("LIPTUTOR_CHROMIUM"):
        sys.exit(f"LIPTUTOR_CHROMIUM is set, but {chosen} does not start.")
    print("Installing Chromium for the browser tests.", file=sys.stderr)
    subprocess.call([program("playwright"), "install", "--no-shell", "chromium"])
    if not works() and not (_apt("chromium") and works()):
        sys.exit(
            "Could not install Chromium. Put it on PATH, or set LIPTUTOR_CHROMIUM to its path."
        )


def other_browsers() -> None:
    """Make sure of Firefox and WebKit, and their drivers, on Debian."""
    debian = {
        "firefox-esr": ["firefox-esr"],
        "WebKitWebDriver": ["webkit2gtk-driver", "gstreamer1.0-plugins-good"],
        "Xvfb": ["xvfb"],
    }
    wanted = [
        each for name, packages in debian.items() if not shutil.which(name) for each in packages
    ]
    if wanted and not _apt(*wanted):
        sys.exit(f"Could not install {' '.join(wanted)} with apt.")
    folder = ROOT / ".cache" / "browsers"
    if not shutil.which("geckodriver") and not (folder / "bin" / "geckodriver").exists():
        if not shutil.which("micromamba"):
            sys.exit("Put geckodriver on PATH, or install micromamba.")
        create = "micromamba", "create", "--yes", "--quiet", "--prefix", str(folder)
        _must(*create, "--override-channels", "-c", "conda-forge", "geckodriver")


def _apt(*packages: str) -> bool:
    if not shutil.which("apt-get"):
        return False
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    apt = ["sudo", *apt] if os.geteuid() else apt
    steps = [["update"], ["install", "--no-install-recommends", *packages]]
    return all(subprocess.call(apt + step, stdout=subprocess.DEVNULL) == 0 for step in steps)


def _must(*command: str) -> None:
    # The system's certificates, because school networks often have their own authority.
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | {"UV_NATIVE_TLS": "1"}):
        sys.exit(status)


def _become(*command: str) -> NoReturn:
    """So that a signal to this process reaches the command. Windows can only wait for it."""
    if not IS_WINDOWS:
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the console sends Ctrl+C to both
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    COMMANDS: dict[str, Callable[..., None]] = {
        "setup": setup,
        "run": run,
        "test": test,
        "other-browsers": other_browsers,
    }
    COMMANDS[sys.argv[1]](*sys.argv[2:])
