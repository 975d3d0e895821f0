"""The page for players is the one that the command line writes."""

from pathlib import Path

import pytest
from test_commands import command

import tiltyard


def test_a_page_is_the_commands(tmp_path: Path) -> None:
    theirs, ours = tmp_path / "theirs.html", tmp_path / "ours.html"
    flags = "--set class.ogre.melee=200 --slider class.ogre.health=500..1500:50"
    ran = command(f"page heroes-v-ogres {flags} -o '{theirs}'")
    battle = tiltyard.load("heroes-v-ogres", set={"class.ogre.melee": 200})
    if ran.returncode != 0:
        assert "this build has no page" in ran.stderr
        with pytest.raises(tiltyard.Error, match="this build has no page"):
            battle.page(ours)
        return
    battle.page(ours, slider={"class.ogre.health": (500, 1500, 50)})
    assert ours.read_bytes() == theirs.read_bytes()
    tiltyard.page(ours)
    assert b'<script id="saved" type="application/json"></script>' in ours.read_bytes()


def test_a_bad_slider_is_refused(tmp_path: Path) -> None:
    with pytest.raises(tiltyard.Error, match="did you mean `health`"):
        tiltyard.load("heroes-v-ogres").page(tmp_path / "a.html", slider="class.ogre.helth")
