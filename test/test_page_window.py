"""The window, in Chromium."""

import math

import numpy as np
import pytest
from playwright.sync_api import expect

from pages import ECHO, HIT, START, TRAIL, visiting
from serving import served, until

PANEL = """\
vrobot: 1
robot:
  name: "<b>bold</b>"
  parts: [{name: Box, shape: {type: box, size: [200, 200, 100], offset: [0, 0, 50]}}]
  devices:
    - {name: Key, type: button, part: Box, position: [0, 0, 110], rotation: [0, -90, 0], port: D5}
    - {name: Knob, type: analog, port: ADC0}
    - {name: Lamp, type: led, part: Box, position: [-80, 80, 110], port: D6}
world: {floor: {size: [1 m, 1 m]}}
"""
GLOW = "#d8ff3e"


@pytest.fixture
def rover(browser):
    with served() as api, visiting(browser, api.address) as page:
        expect(page.page.get_by_label("Boards")).to_contain_text("Board 0 rover waiting for")
        yield api, page


def test_keys_and_the_pad_drive_until_they_are_let_go_or_the_page_is_lost(rover):
    api, page = rover
    page.keyboard.down("ArrowUp")
    until(lambda: api.call("get_x") > 0.4)
    expect(page.page.get_by_label("Boards")).to_contain_text("driven by the page")
    page.keyboard.up("ArrowUp")
    until(lambda: api.speeds() == [0, 0, 0])
    pose = api.call("get_pose")
    assert (pose["y"], pose["yaw"]) == pytest.approx((0, 0), abs=1e-9)
    expect(page.page.locator(".figures")).to_contain_text(f"X{round(1000 * pose['x']):,} mm")
    until(lambda: page.shows(TRAIL))
    api.call("set_pose", x=-1, y=0)
    until(lambda: not page.shows(TRAIL))

    pad = page.page.get_by_label("Drive").bounding_box()
    page.mouse.move(pad["x"] + 8, pad["y"] + pad["height"] / 2)
    page.mouse.down()
    until(lambda: api.speeds() == pytest.approx([0, 0, 2]))
    page.mouse.up()
    until(lambda: api.speeds() == [0, 0, 0])

    page.page.get_by_role("slider", name="Tilt").click(position={"x": 20, "y": 5})  # It gives the keys back.
    page.keyboard.down("ArrowRight")
    until(lambda: api.speeds()[2] < 0)
    page.page.close()
    until(lambda: api.speeds() == [0, 0, 0])


def test_the_toolbar_and_the_panel_work_the_simulation(rover):
    api, page = rover
    page.page.get_by_label("Speed").select_option("5×")  # noqa: RUF001
    until(lambda: api.state()["speed"] == 5)
    page.page.get_by_role("slider", name="Pan").fill("45")
    until(lambda: api.call("get_joint", part="Pan") == pytest.approx(45))
    expect(page.page.get_by_role("row", name="D2 Pan")).to_contain_text("servo 135.2")  # 1 + 179 * 135 / 180
    page.click("Pause")
    until(lambda: api.state()["paused"])
    before = api.state()["time"]
    page.click("Step")
    until(lambda: api.state()["time"] == pytest.approx(before + 0.01))
    api.call("servo", port="D9", position=10)
    expect(page.page.get_by_label("Log")).to_contain_text("Nothing is wired to D9")
    expect(page.page.get_by_label("Boards")).to_contain_text("by a script, over HTTP")
    expect(page.page.get_by_label("Camera", exact=True)).to_contain_text("/camera/image_raw")
    until(lambda: page.page.get_by_alt_text("What Camera sees").evaluate("image => image.naturalWidth") == 640)
    page.click("Reset", "Resume", "Panel")
    until(lambda: api.call("get_joint", part="Pan") == 0 and not api.state()["paused"])
    expect(page.page.get_by_role("complementary")).to_have_count(0)


def test_each_view_has_its_own_camera_and_the_eye_sees_no_beams(rover):
    api, page = rover
    api.call("set_pose", x=0.6, y=-0.75)  # facing the drum
    page.click("Top")
    until(lambda: page.shows(HIT))
    dots = page.where(ECHO)
    low, high = dots.min(axis=0), dots.max(axis=0)
    assert np.ptp(high - low) < 8  # The walls are a square.
    beam = (page.where(HIT) - (low + high) / 2) * (6, -6) / (high - low)
    assert beam[:, 0].min() == pytest.approx(0.7, abs=0.1)
    assert (beam[:, 0].max(), np.median(beam[:, 1])) == pytest.approx((2.1, -0.75), abs=0.1)

    page.click("Add view")
    expect(page.page.get_by_label("Robot's eye view")).to_be_visible()
    until(lambda: page.shows("#2e9e5b", pane=1, within=40))
    assert page.shows(ECHO, pane=0)
    assert not any(page.shows(color, pane=1) for color in (ECHO, HIT, START))
    page.click("Beams")
    until(lambda: not page.shows(ECHO, pane=0))


def test_dragging_orbits_and_pans_and_the_wheel_and_keys_zoom(rover):
    _, page = rover
    until(lambda: page.shows(START))

    def arrow_after(act):
        before = page.where(START)
        act()
        until(lambda: not np.array_equal(page.where(START), before))
        return before, page.where(START)

    before, after = arrow_after(lambda: page.drag((200, 200), (300, 200), "right"))
    assert after.mean(axis=0) - before.mean(axis=0) == pytest.approx((100, 0), abs=12)
    before, after = arrow_after(lambda: page.mouse.wheel(0, -600))
    assert len(after) > 1.3 * len(before)
    before, after = arrow_after(lambda: page.keyboard.press("-"))
    assert len(after) < len(before)
    before, after = arrow_after(lambda: page.drag((200, 200), (330, 200)))
    assert math.dist(after.mean(axis=0), before.mean(axis=0)) > 20


def test_buttons_knobs_and_leds_and_names_that_look_like_markup(browser, tmp_path):
    (tmp_path / "panel.yaml").write_text(PANEL)
    with served(tmp_path / "panel.yaml") as api, visiting(browser, api.address, color_scheme="dark") as page:
        expect(page.page.get_by_role("heading", name="<b>bold</b>")).to_be_visible()
        page.click("Top")

        def is_pressed():
            return api.call("get_button", device="Key")

        pane = page.page.locator(".pane").bounding_box()
        hold = page.button("Hold").bounding_box()
        for box in (pane, hold):
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            page.mouse.down()
            until(is_pressed)
            page.mouse.up()
            until(lambda: not is_pressed())
        page.click("Toggle")
        expect(page.page.get_by_role("row", name="D5 Key")).to_contain_text("high")
        page.page.get_by_role("slider", name="Knob").fill("1234")
        until(lambda: api.call("get_analog", device="Knob") == 1234)
        assert not page.shows(GLOW, within=30)
        api.call("digital", port="D6", high=True)
        until(lambda: page.shows(GLOW, within=30))
        assert page.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(26, 30, 37)"
        page.click("Theme")
        assert page.page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"


def test_the_embedded_view_shows_what_its_address_asks_for_and_reconnects(browser):
    lost = ["WebSocket connection to"]
    with served("rover", "yard", paused=True) as first:
        port, context = first.port, visiting(browser, first.url("/embed", view="top", beams=0), may_fail=lost)
        page = context.__enter__()
        until(lambda: page.shows("#e8772e", within=25))  # a person
        assert not page.shows(ECHO)
        expect(page.page.get_by_role("button")).to_have_count(0)
    try:
        expect(page.page.get_by_text("Reconnecting")).to_be_visible()
        with served(port=port) as second:
            until(lambda: page.shows("#7a5cc9", within=25) and not page.shows("#e8772e", within=10))  # the bench
            page.page.goto(second.url("/embed", view="top", world="off"))
            until(lambda: page.shows(ECHO))
            assert not page.shows("#7a5cc9", within=25)
    finally:
        context.__exit__(None, None, None)
