import shutil
from collections.abc import Iterator

from benchmarks.live import circling_rovers
from benchmarks.measuring import BenchmarkError, Row

_ROBOTS = 100
_MILLISECONDS = 20_000


def page(_repeats: int) -> Iterator[Row]:
    """100 rovers in `vrobot run`, with ROS and with the page open in Chromium."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        raise BenchmarkError("chromium is not on the PATH.")
    with sync_playwright() as playwright, circling_rovers(_ROBOTS) as live:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        tab, frames = browser.new_page(viewport={"width": 1366, "height": 768}), []
        unwatched = live.watch(lambda: tab.wait_for_timeout(_MILLISECONDS))
        tab.on("websocket", lambda socket: socket.on("framereceived", lambda text: frames.append(len(text))))
        tab.goto(live.address)
        tab.get_by_text("Heading").wait_for()
        frames.clear()
        watched = live.watch(lambda: tab.wait_for_timeout(_MILLISECONDS))
        if not (frame_rate := len(frames) / watched.wall_seconds):
            raise BenchmarkError("the page got no frames.")
    work = f"{_ROBOTS} rovers with the page open"
    yield Row(work, str(watched), f"With none: {unwatched}", f"{frame_rate:.1f} frames a second")
