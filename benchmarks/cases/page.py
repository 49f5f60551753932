from collections.abc import Iterator

from benchmarks.live import chromium_tab, circling_rovers
from benchmarks.measuring import BenchmarkError, Row

_ROBOTS = 100
_MILLISECONDS = 20_000


def page(_repeats: int) -> Iterator[Row]:
    """100 rovers in `vrobot run`, with ROS and with the page open in Chromium."""
    frames = []
    with circling_rovers(_ROBOTS) as live, chromium_tab() as tab:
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
