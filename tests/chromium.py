"""Starts Chromium. Run as a module, it exits with 0 if that works."""

import os
import shutil

from playwright.sync_api import sync_playwright


def launch(playwright, camera=None, microphone=None):
    """`camera` is a .y4m file, which plays in a loop as the webcam; `microphone` a .wav."""
    args = ["--disable-gpu", "--disable-quic"]
    if camera:
        args += [
            "--use-fake-device-for-media-stream",
            "--use-fake-ui-for-media-stream",
            f"--use-file-for-fake-video-capture={camera}",
        ]
    if microphone:
        args.append(f"--use-file-for-fake-audio-capture={microphone}")
    return playwright.chromium.launch(executable_path=_path(playwright), args=args)


def with_profile(playwright, folder):
    """One that keeps its cookies and history in `folder`, as a school's computer does."""
    return playwright.chromium.launch_persistent_context(folder, executable_path=_path(playwright))


def _path(playwright):
    return (
        os.environ.get("LIPTUTOR_CHROMIUM")
        or shutil.which("chromium")
        or shutil.which("chromium-browser")
        or playwright.chromium.executable_path
    )


if __name__ == "__main__":
    with sync_playwright() as playwright:
        launch(playwright).close()
