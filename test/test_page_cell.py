"""The cell's page in Chromium, and its routes."""

import pytest
from playwright.sync_api import expect

from pages import TRAIL, visiting
from serving import served, until


def cell(**settings):
    return served("ur5e", "cell", with_cell=True, **settings)


def test_the_whole_story_through_the_page(browser):
    with cell(paused=True) as api, visiting(browser, api.address, may_fail=["status of 400"]) as page:
        label, log = lambda name: page.page.get_by_label(name, exact=True), page.page.get_by_label("Conversation")
        robot, alarm = label("Robot"), page.page.get_by_role("alert")

        def press(name, reply):
            page.button(name, robot).click()
            expect(log.get_by_role("listitem").filter(has_text=reply).last).to_be_visible()

        def run(seconds):
            api.call("step", steps=round(100 * seconds))

        def run_until(**wanted):
            until(lambda: wanted.items() <= api.json("/api/cell").items() or run(0.2))

        press("Play", "play not sent: play needs robot mode RUNNING")
        press("Power on", "Powering on")
        expect(label("Robot mode")).to_have_text("POWER_ON")
        press("Brake release", "Brake releasing")
        press("Load", "Loading program: /programs/pick_place.urp")
        run(6.1)
        expect(label("Part ready: on")).to_be_visible()
        press("Play", "Starting program")
        run_until(step=2)
        run(0.06)
        expect(label("Tool pose")).to_contain_text("X400.0 mmY-300.0 mmZ70.0 mm")
        expect(label("Joints")).to_contain_text("Base127.7°0°/s")
        for view, point in (("Plan", [-300, 400]), ("Side", [-300, -70])):
            drawn = [label(view).locator(kind).last for kind in (".joint", ".tool")]
            assert [float(it.get_attribute(key)) for it in drawn for key in ("cx", "cy")] == pytest.approx(point * 2)
        until(lambda: page.shows(TRAIL, within=30))

        run_until(step=4)
        page.click("Walk into the arm")
        until(lambda: api.call("get_world")["actors"])
        run(2)
        expect(alarm).to_contain_text("Protective stop")
        press("Play", "play needs safety NORMAL")
        press("Unlock", "Cannot unlock protective stop until 5s")
        run(4)
        press("Unlock", "Protective stop releasing")
        page.button("Play", robot).click()
        expect(label("Program state")).to_have_text("PLAYING pick_place.urp")
        run_until(parts_placed=1)

        page.click("Open the guard door")
        expect(page.button("Close the guard door")).to_be_visible()
        run(1)
        expect(label("Safety")).to_have_text("SAFEGUARD_STOP")
        page.click("Close the guard door")
        expect(page.button("Open the guard door")).to_be_visible()
        run(0.01)
        label("Command").fill("play")
        page.keyboard.press("Enter")
        expect(label("Program state")).to_have_text("PLAYING pick_place.urp")
        expect(alarm).to_be_empty()
        run_until(parts_taken=3)
        expect(label("Seconds for each part").locator("rect")).to_have_count(2)
        expect(label("Cycle times")).to_contain_text("Parts taken3Last part7.")

        label("Arm speed").fill("50")
        label("Feed period").fill("9")
        page.click("Feeder")
        report = until(lambda: not (it := api.json("/api/cell"))["feeder"]["running"] and it)
        run(0.1)
        assert (report["feeder"]["period"], api.call("get_arm_state")["speed"]) == (9, 0.5)
        label("Command").fill("load home.urp")
        page.keyboard.press("Enter")
        expect(page.page.locator(".toasts")).to_contain_text("A program is playing")
        label("Command").fill("popup <b>bold</b>")
        page.keyboard.press("Enter")
        expect(log).to_contain_text("popup <b>bold</b> → showing popup")

        page.page.get_by_role("link", name="Window").click()
        page.design()
        page.item("Controller").click()
        expect(page.field("Safety zone")).to_have_value("1 m")


def test_towards_the_cell_only_a_command_the_feeder_and_the_speed_can_be_set():
    with cell(paused=True) as api:
        for body in ({"parts_taken": 5}, {"speed": 50, "command": "play"}, {"feeder": {"waiting": 4}}, {"speed": "5"}):
            assert '"command", "speed" and "feeder"' in api.refused(400, "bad_request", "/api/cell", body)
        assert "1 to 100" in api.refused(400, "refused", "/api/cell", {"speed": 0})
        assert api.refused(400, "refused", "/api/cell", {"command": "dance"}) == "unknown command 'dance'"
        assert api.json("/api/cell", {"command": "pause"}) == {"reply": "Failed to execute: pause"}
        assert api.json("/api/cell")["speed"] == 100
    with served() as api:
        assert "vrobot cell" in api.refused(404, "not_found", "/api/cell")
        assert "no arm controller" in api.refused(404, "unknown_name", "/api/calls/get_arm_state", {})
