"""What a worker does with a case: regression's part, with ROS for a program, and a picture of what went wrong."""

import io
import textwrap

from PIL import Image, ImageDraw, ImageFont

from vrobot_sim.cli.canvas import MARGIN, PAPER
from vrobot_sim.cli.top_view import draw_top_view
from vrobot_sim.regression.scenarios.jobs import Job
from vrobot_sim.regression.scenarios.outcomes import Outcome, View
from vrobot_sim.regression.scenarios.working import do_job
from vrobot_sim.ros.live_scenario.running import perform_live

_FONT_SIZE, _LINE_HEIGHT, _LETTER_WIDTH = 15, 21, 7.5  # pixels
_MOST_LINES = 4
_INK = (170, 25, 45)


def work(job: Job) -> Outcome:
    return do_job(job, perform_live, draw_picture)


def draw_picture(view: View) -> bytes:
    """Return a PNG of the top view, under its caption."""
    top_view = draw_top_view(view.moment)
    lines = textwrap.wrap(view.caption, int((top_view.width - 2 * MARGIN) / _LETTER_WIDTH), max_lines=_MOST_LINES)
    heading = (len(lines) + bool(lines)) * _LINE_HEIGHT
    image = Image.new("RGB", (top_view.width, top_view.height + heading), PAPER)
    image.paste(top_view, (0, heading))
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(_FONT_SIZE)
    for row, line in enumerate(lines):
        draw.text((MARGIN, (row + 0.7) * _LINE_HEIGHT), line, _INK, font)
    image.save(content := io.BytesIO(), "PNG")
    return content.getvalue()
