"""Where the cache goes. test_install.py checks the data folder of each kind of installation."""

import os
import stat
import tempfile

import pytest

from vrobot_sim.errors import VrobotError
from vrobot_sim.paths import cache_dir


@pytest.fixture
def homeless(monkeypatch, tmp_path):
    """Nobody, not even root, can make a folder in this home. Returns where the cache should go instead."""
    monkeypatch.delenv("VROBOT_CACHE", raising=False)
    monkeypatch.delenv("XDG_CACHE_HOME", raising=False)
    monkeypatch.setenv("HOME", "/dev/null")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / f"vrobot-{os.getuid()}"


def test_the_most_specific_setting_places_the_cache(homeless, monkeypatch, tmp_path):
    for name, below in [("HOME", ".cache/vrobot"), ("XDG_CACHE_HOME", "vrobot"), ("VROBOT_CACHE", "")]:
        monkeypatch.setenv(name, str(tmp_path / name))
        assert cache_dir() == tmp_path / name / below
        assert (tmp_path / name / below).is_dir()


def test_a_read_only_home_gets_a_private_temporary_folder(homeless):
    assert cache_dir() == homeless
    assert stat.S_IMODE(homeless.stat().st_mode) == 0o700


def test_a_temporary_folder_that_others_can_write_to_is_refused(homeless):
    homeless.mkdir()
    homeless.chmod(0o777)
    with pytest.raises(VrobotError, match="Set VROBOT_CACHE"):
        cache_dir()


def test_a_link_in_place_of_the_temporary_folder_is_refused(homeless, tmp_path):
    (tmp_path / "elsewhere").mkdir(mode=0o700)
    homeless.symlink_to(tmp_path / "elsewhere")
    with pytest.raises(VrobotError, match="Set VROBOT_CACHE"):
        cache_dir()


def test_an_unusable_choice_is_named(monkeypatch):
    monkeypatch.setenv("VROBOT_CACHE", "/dev/null/cache")
    with pytest.raises(VrobotError, match="VROBOT_CACHE is '/dev/null/cache'"):
        cache_dir()
