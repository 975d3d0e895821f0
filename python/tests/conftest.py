from pathlib import Path

import pytest

import tiltyard

DEN = """
mode = "duel"
status.braced = { turns = 1, absorb = 4 }
metric.left = "character.hero.health"
expect = [{ outcome = "Hero", between = [0.01, 1] }]

[[character]]
name = "Hero"
health = 12
actions = [
  { name = "strike", damage = "d4 + 1" },
  { name = "brace", target = "self", apply = "braced", cooldown = 1 },
  { name = "potion", target = "self", heal = 8, uses = 1 },
]

[[character]]
name = "Wolf"
health = 10
melee = "d6"
"""

CLASSES = """
class.ox = { health = 20, melee = "d4" }
class.fox = { health = 8, melee = "d6" }
"""


@pytest.fixture(autouse=True)
def _folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Every test runs in a folder of its own, with a few small files."""
    monkeypatch.chdir(tmp_path)
    Path("den.toml").write_text(DEN)
    Path("classes.toml").write_text(CLASSES)
    Path("roster.csv").write_text("name,health,melee\nAl,10,d6\nBo,12,d4\nCy,7,d8\n")


@pytest.fixture
def den() -> tiltyard.Scenario:
    return tiltyard.load("den.toml")
