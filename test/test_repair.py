"""Recordings that were killed, or that filled their disk."""

import resource
import shutil
import subprocess
import sys
import time

import pytest
from rosbags.highlevel import AnyReader

from recordings import contents, digest, files_of, record, vrobot
from vrobot_sim.regression.bags.reading import open_bag

SECOND = 10**9
RUN = (sys.executable, "-m", "vrobot_sim", "run", "--no-ros")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repair") / "bag"
    record(folder, steps=450, record_split="2s", record_topics="/scan /odom /tf_static")
    return folder


@pytest.fixture
def unfinished(whole, tmp_path):
    folder = shutil.copytree(whole, tmp_path / "bag")
    (folder / "metadata.yaml").unlink()
    return folder


def readable(folder):
    with open_bag(folder) as bag:
        return sorted(bag.messages())


def test_a_cut_at_any_byte_keeps_every_message_before_it(whole, unfinished):
    files_of(unfinished)[2].unlink()
    last, original = files_of(unfinished)[1], contents(whole)
    data, ends = last.read_bytes(), set()
    for size in (*range(0, 60, 7), *range(60, len(data), 331), *range(len(data) - 40, len(data) + 1, 4)):
        (unfinished / "metadata.yaml").unlink(missing_ok=True)
        last.write_bytes(data[:size])
        before = readable(unfinished)
        vrobot("repair", unfinished)
        kept = contents(unfinished)
        ends.add(end := kept["/odom"][-1][0])
        assert kept == {topic: [each for each in held if each[0] <= end] for topic, held in original.items()}
        assert readable(unfinished) == before
    assert sorted(ends) == [1_980_000_000, 2_980_000_000, 3_980_000_000]


def test_repairing_what_lacks_only_its_metadata_gives_the_very_same_bag(whole, unfinished):
    assert "up to 4.50 s" in vrobot("repair", unfinished)
    assert digest(unfinished) == digest(whole)
    assert "finished already" in vrobot("repair", unfinished)


def test_metadata_does_not_make_a_cut_or_damaged_bag_finished(whole, tmp_path):
    bag = shutil.copytree(whole, tmp_path / "bag")
    last = files_of(bag)[2]
    last.write_bytes(last.read_bytes()[:-100])
    assert "Finished" in vrobot("repair", bag)
    assert digest(bag) == digest(whole)
    last.write_bytes(last.read_bytes().replace(b"\x28\xb5\x2f\xfd", b"junk", 1))
    assert "damaged at byte" in vrobot("repair", bag, status=2)


def test_the_zeros_of_a_power_cut_are_dropped(unfinished):
    last = files_of(unfinished)[2]
    last.write_bytes(last.read_bytes()[:5000].ljust(12_000, b"\0"))
    vrobot("repair", unfinished)
    assert contents(unfinished)["/odom"][-1][0] >= 3_980_000_000


def test_damage_in_the_middle_is_never_cut_away(unfinished):
    first = files_of(unfinished)[0]
    data = first.read_bytes()
    chunk = data.index(b"\4\0\0\0zstd") - 37
    for place, junk in ((chunk + 100, b"junk"), (chunk + 4, b"\xff"), (chunk, bytes(9)), (0, b"junk")):
        first.write_bytes(data[:place] + junk + data[place + len(junk) :])
        before = digest(unfinished)
        assert "damaged at byte" in vrobot("repair", unfinished, status=2)
        assert digest(unfinished) == before


def test_what_cannot_be_repaired_is_named(unfinished, tmp_path):
    assert "There is no bag" in vrobot("repair", tmp_path / "nothing", status=2)
    assert "not a bag's folder" in vrobot("repair", files_of(unfinished)[0], status=2)
    assert "ros2 bag reindex" in vrobot("repair", tmp_path, status=2)
    files_of(unfinished)[1].unlink()
    assert "_1.mcap" in vrobot("repair", unfinished, status=2)


def test_after_a_kill_all_but_the_last_second_is_there(tmp_path):
    program = """if True:
        import os, sys
        from recordings import drive, record
        class Kill:
            only_asks = True
            def apply(self, simulation):
                os.kill(os.getpid(), 9)
        record(sys.argv[1], [(0, drive()), (1299, Kill())], 2000)
    """
    killed = subprocess.run([sys.executable, "-c", program, tmp_path], cwd=__file__.rpartition("/")[0], check=False)
    assert killed.returncode == -9
    assert "unfinished" in vrobot("replay", tmp_path)
    vrobot("repair", tmp_path)
    with AnyReader([tmp_path]) as reader:
        assert max(time for _, time, _ in reader.messages()) >= 11.98 * SECOND
    assert "unfinished" not in vrobot("replay", tmp_path)


def test_a_paused_recording_is_on_the_disk_and_cannot_be_repaired_while_it_runs(tmp_path):
    def has_scan():
        is_started = any(path.stat().st_size > 20_000 for path in tmp_path.glob("*.mcap"))
        return is_started and any(topic == "/scan" for topic, _, _ in readable(tmp_path))

    with subprocess.Popen([*RUN, "--paused", "--record", tmp_path, "--record-compression", "none"]) as process:
        try:
            while not has_scan():
                assert process.poll() is None
                time.sleep(0.05)
            assert "being written" in vrobot("repair", tmp_path, status=2)
        finally:
            process.terminate()
    assert (process.returncode, len(contents(tmp_path)["/scan"])) == (0, 1)


def test_a_full_disk_ends_the_run_and_says_how_to_finish_the_bag(tmp_path):
    record(tmp_path / "warm", steps=1)  # so that no kernel is left to be saved

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    bag, command = tmp_path / "full", [*RUN, "--speed", "max", "--record", tmp_path / "full"]
    ended = subprocess.run(command, preexec_fn=limit_files, capture_output=True, text=True, check=False)
    assert ended.returncode == 2
    assert ended.stderr == (
        f"{bag} cannot be written: file too large. What was recorded is kept. "
        f"When there is room, finish the bag with: vrobot repair {bag}\n"
    )
    vrobot("repair", bag)
    assert files_of(bag)[0].stat().st_size > 170_000
    vrobot("replay", bag)
