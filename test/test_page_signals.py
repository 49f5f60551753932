"""Signals, boards and controllers in the page, in Chromium."""

import json
import socket
from pathlib import Path

import pytest
from playwright.sync_api import expect

from controlled import program
from linked import WIRED, linked
from pages import visiting
from serving import served, until

GLOVE = (Path(__file__).parents[1] / "examples" / "glove.yaml").read_text().replace("9870", "0\n  timeout: 1 h")
PAD = "window.pad = {id: 'A pad', axes: [0, 0, 0, 0], buttons: []}; navigator.getGamepads = () => [null, window.pad]; 0"


def connect(page, cell, output=None, to=None, **numbers):
    page.click(cell)
    dialog = page.page.get_by_role("dialog")
    for side, name in (("Outputs", output), ("Inputs", to)):
        if name:
            dialog.get_by_role("group", name=side).get_by_label(name, exact=True).check()
    for label, value in numbers.items():
        dialog.get_by_label(label, exact=True).fill(value)
    page.answer("Connect")
    expect(dialog.get_by_role("listitem").or_(dialog.get_by_role("alert"))).to_be_visible()
    text = dialog.inner_text()
    page.answer("Close")
    return text


def test_the_arm_is_taught_over_udp_and_plays_it_back(browser, tmp_path):
    (tmp_path / "glove.yaml").write_text(GLOVE)
    with (
        served("arm", "desk", paused=True, links={"udp": tmp_path / "glove.yaml"}) as api,
        visiting(browser, api.address) as page,
        socket.socket(type=socket.SOCK_DGRAM) as glove,
    ):
        state = page.page.get_by_label("Recorder's state")

        def follow(steps=20):
            api.call("step", steps=steps)
            return api.call("get_joint", part="Shoulder")

        page.click("Signals")
        expect(page.button("Glove to Shoulder")).to_have_text("1")
        connect(page, "Shoulder to recorder")
        page.click("Record")
        expect(state).to_contain_text("recording")
        glove.connect(("127.0.0.1", int(api.json("/api/signals")["udp"][0]["address"].rpartition(":")[2])))
        taught = []
        for bend in (20, 60, -30, 10):
            glove.send(json.dumps({"bend": bend}).encode())
            until(lambda bend=bend: api.call("get_signal", output="Glove.bend") == bend)
            taught.append(follow(50))
        assert taught == pytest.approx([10, 30, -15, 5])
        page.click("Stop")
        expect(state).to_contain_text("stopped")
        page.click("Record")
        expect(page.page.get_by_role("dialog", name="Replace the take?")).to_contain_text("Shoulder position")
        page.answer("Keep")
        glove.send(b"rubbish")
        expect(page.page.get_by_label("From outside")).to_contain_text("4 received, 1 malformed, 0 late")
        expect(page.page.get_by_label("Recorder", exact=True)).to_contain_text("Shoulder position -15.0 to 30.0")

        with page.page.expect_download() as download:
            page.click("Save CSV")
        download.value.save_as(tmp_path / "take.csv")
        page.click("Disconnect Glove.bend from Shoulder.position", "Remove Shoulder position")
        page.answer("Remove")
        expect(page.page.get_by_label("Plot of Shoulder position")).to_have_count(0)
        page.page.locator("input[type=file]").set_input_files(tmp_path / "take.csv")
        expect(page.page.get_by_label("Plot of Shoulder position")).to_be_visible()
        page.click("Play")
        expect(page.page.get_by_text("no channel is connected").first).to_be_visible()
        page.click("Stop")
        expect(state).to_contain_text("stopped")
        connect(page, "recorder to Shoulder")
        page.click("Play")
        expect(state).to_contain_text("playing")
        assert [follow(50) for _ in taught] == pytest.approx(taught)
        follow()
        expect(state).to_contain_text("stopped")


def test_the_matrix_keeps_up_and_has_switches_lamps_a_gamepad_and_vectors(browser, tmp_path):
    with served() as api, visiting(browser, api.address) as page:
        page.click("Signals")
        assert "takes a number" in connect(page, "Bumper to Pan")
        connect(page, "switch box to LED", to="lit", **{"New output": "<i>light</i>"})
        connect(page, "D6 to switch box", output="digital")
        page.click("<i>light</i>")
        expect(page.page.get_by_label("D6 digital: on")).to_be_visible()

        page.page.evaluate(PAD)
        connect(page, "gamepad to rover", "left_y", "forward", Gain="200", Max="150")
        page.page.evaluate("pad.axes[1] = -1")
        until(lambda: api.speeds()[0] == pytest.approx(0.15))
        page.page.evaluate("window.pad = null")
        until(lambda: api.speeds()[0] == 0)

        line = "{robot: {devices: [{name: Force, type: vector_line, color: '#00ffcc'}], footprint_radius: 0}}"
        api.call("add_robot", design=line, name="probe", pose=[0, 0])
        expect(page.button("rover/IMU to probe/Force")).to_be_visible()
        api.call("set_signal", input="probe/Force.vector", value=[0, 20, 60])
        until(lambda: page.shows("#00ffcc"))
        api.call("remove_robot", name="probe")
        expect(page.button("IMU to Pan")).to_be_visible()


def test_boards_are_green_grey_or_red_and_a_controller_speaks_in_the_log(browser, tmp_path, caplog):
    caplog.set_level("INFO", "vrobot")
    (design := tmp_path / "two.yaml").write_text(
        WIRED.replace("port: D2", "port: D2, board: 1").replace(
            "floor: {size: [840, 840]}", "floor: {walls: false}, lighting: {background: '#123456'}"
        )
    )
    mine = program(tmp_path / "mine.py", "print('<b>hello</b>'); Robot().step(8); time.sleep(999)")
    with linked(ezb=0) as real:
        port = real.port
    with (
        served(design, controller=mine, links={"twin": f"ezb:127.0.0.1:{port}"}) as api,
        visiting(browser, api.address) as page,
    ):
        first, second = (page.page.get_by_label("Boards").get_by_role("listitem").nth(number) for number in (0, 1))
        expect(first).to_contain_text(f"alone, trying 127.0.0.1:{port}")
        expect(second).to_have_css("color", "rgb(200, 34, 44)")
        with linked(ezb=port):
            expect(first).to_contain_text(f"linked to 127.0.0.1:{port}")
            expect(first).to_have_css("color", "rgb(20, 113, 58)")
        expect(page.page.get_by_text("Waiting for the controller of 'rover'", exact=True)).to_be_visible()
        expect(page.page.get_by_label("Log")).to_contain_text("[rover] <b>hello</b>")
        until(lambda: page.shows("#123456"))
