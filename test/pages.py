"""The page in a real browser, worked as a person works it: by its labels, and by what is on the screen."""

from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image, ImageColor
from playwright.sync_api import expect

from serving import PATIENCE

expect.set_options(timeout=1000 * PATIENCE)

ECHO, TRAIL, HIT, START, PLAN = "#ff2020", "#1e90ff", "#12c24a", "#ff8a00", "#a855f7"
TURNS, SLIDES = "#ff4fc3", "#00d0e8"


class Page:
    def __init__(self, page):
        self.page = page
        self.keyboard, self.mouse = page.keyboard, page.mouse

    def button(self, name, within=None):
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def click(self, *names):
        for name in names:
            self.button(name).click()

    def pixels(self, pane=0):
        """Return a view's picture, and the place of its top left corner."""
        box = self.page.locator(".pane").nth(pane).bounding_box()
        image = Image.open(BytesIO(self.page.screenshot(clip=box))).convert("RGB")
        return np.asarray(image).astype(int), np.array([box["x"], box["y"]])

    def where(self, color, pane=0, within=6):
        """Return the x and y on the page of each pixel of a colour."""
        pixels, corner = self.pixels(pane)
        rows, columns = np.nonzero(np.abs(pixels - ImageColor.getrgb(color)).max(axis=2) <= within)
        return np.column_stack([columns, rows]) + corner

    def shows(self, color, **options):
        return len(self.where(color, **options)) > 10

    def drag(self, start, end, button="left"):
        self.mouse.move(*map(float, start))
        self.mouse.down(button=button)
        self.mouse.move(*map(float, end), steps=2)
        self.mouse.up(button=button)

    # The designer.

    def field(self, label, group=None):
        form = self.page.get_by_label("Inspector")
        return (form.get_by_role("group", name=group, exact=True) if group else form).get_by_label(label, exact=True)

    def fill(self, label, *values, group=None):
        """One value goes in one field, and several go along X, Y and Z."""
        for axis, value in zip([""] if len(values) == 1 else [" X", " Y", " Z"], values, strict=False):
            self.field(label + axis, group).fill(str(value))

    def item(self, name):
        return self.page.get_by_role("treeitem", name=name, exact=True)

    def choose(self, menu, entry):
        self.click(menu)
        self.page.get_by_role("menuitem", name=entry, exact=True).click()

    def answer(self, name):
        self.button(name, self.page.get_by_role("dialog")).click()

    def design(self):
        self.click("Design")
        expect(self.page.get_by_role("tree")).to_be_visible()

    def save(self, name=None):
        self.click("Save")
        if name:
            self.page.get_by_label("File name").fill(name)
            self.answer("Save")
        expect(self.button("Design")).to_be_visible()


@contextmanager
def visiting(browser, address, may_fail=(), **options):
    """Open a page whose console must stay clean, and which must ask no other server for anything.

    `may_fail` has words of the lines that Chromium itself logs for a request that is refused or a server that has gone.
    """
    context = browser.new_context(**{"viewport": {"width": 1024, "height": 600}} | options)
    page, heard, origin = context.new_page(), [], "/".join(address.split("/")[:3])
    page.set_default_timeout(1000 * PATIENCE)
    page.on("console", lambda line: heard.append(line.text))
    page.on("pageerror", lambda error: heard.append(error.stack))
    page.on("dialog", lambda dialog: heard.append(dialog.message))
    page.on("request", lambda request: origin in request.url or heard.append(request.url))
    try:
        page.goto(address)
        yield Page(page)
    finally:
        context.close()
    own_words = ("GPU stall due to ReadPixels", *may_fail)  # Headless Chromium copies each frame out, and says so.
    unexpected = [line for line in heard if not any(words in line for words in own_words)]
    assert not unexpected, unexpected
