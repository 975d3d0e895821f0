"""Writes tiltyard/options.py and tiltyard/results.py from the library's schemas.

Install the package first. With `--check` it writes nothing, and fails if either is out of date.
"""

import importlib.util
import json
import re
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent

OWN_ARGUMENTS = {
    "BalanceRequest": ["vary"],
    "MatchupsRequest": ["vary", "points"],
    "RollRequest": ["formulas"],
    "RunRequest": ["rolls"],
    "SimRequest": ["trials"],
    "SweepRequest": ["vary", "points"],
    "TacticsRequest": ["team"],
    "TournamentRequest": ["format"],
    "TuneRequest": ["vary", "target"],
    "WeightsRequest": ["vary"],
}
"""The options that a method takes by position, or in a form that suits Python."""

BASES = {
    "tiltyard._record.Result": [
        "Comparison",
        "Matchups",
        "RosterWeights",
        "Tactics",
        "Transcript",
        "Weights",
    ],
    "tiltyard._results.Checks": ["TestSuite"],
    "tiltyard._results.Duels": ["Tournament"],
    "tiltyard._results.Formulas": ["RollOdds"],
    "tiltyard._results.Message": ["Problem"],
    "tiltyard._results.Points": ["Sweep"],
    "tiltyard._results.Rankings": ["MatchupSweep"],
    "tiltyard._results.Search": ["Patch", "Tuning"],
    "tiltyard._results.Shares": ["Odds"],
    "tiltyard._results.Trials": ["Simulation"],
}
"""The classes that are more than a `Record`, by what they extend."""

DIVISIBLE = ["MatchupsOptions", "SimOptions", "SweepOptions", "TournamentOptions"]
"""The options of the commands that take an `executor`."""


def schemas() -> dict[str, Any]:
    """Loads the native half by itself, since the rest cannot be imported without these modules."""
    package = Path(str(distribution("tiltyard").locate_file("tiltyard")))
    library = next(it for it in package.glob("_native.*") if it.suffix != ".pyi")
    spec = importlib.util.spec_from_file_location("_native", library)
    assert spec is not None
    assert spec.loader is not None
    native = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(native)
    text: str = native.schemas()
    # Of a link in Rust's documentation, only the words mean anything here.
    return dict(json.loads(re.sub(r"\[(`[^`]+`)\](\([^)]*\))?", r"\1", text)))


def options(requests: dict[str, Any]) -> dict[str, Any]:
    """Each request's options, as keywords. None stands for the default of any."""

    def keywords(name: str, request: dict[str, Any]) -> dict[str, Any]:
        own = OWN_ARGUMENTS.get(name, [])
        kept = {key: it for key, it in request["properties"].items() if key not in own}
        return {**request, "properties": kept, "additionalProperties": False}

    return {
        name.replace("Request", "Options"): keywords(name, request)
        for name, request in requests.items()
        if name.endswith("Request")
    }


def module(title: str, definitions: dict[str, Any], *flags: str) -> str:
    header = f'"""{title}\n\ngenerate.py writes this file from the library\'s schemas.\n"""'
    with tempfile.TemporaryDirectory() as folder:
        schema, output = Path(folder, "schema.json"), Path(folder, "module.py")
        schema.write_text(json.dumps({"$defs": definitions}))
        files = ["--input", str(schema), "--output", str(output), "--custom-file-header", header]
        subprocess.run(["datamodel-codegen", *files, *flags], cwd=HERE, check=True)
        text = output.read_text("utf-8").replace("from tiltyard.", "from .")
    for step in (["check", "--fix-only", "--quiet"], ["format"]):
        ruff = ["ruff", *step, "--no-cache", "--stdin-filename", "tiltyard/module.py"]
        text = subprocess.check_output(ruff, input=text, encoding="utf-8", cwd=HERE)
    return text


def main() -> None:
    found = schemas()
    bases = {name: base for base, names in BASES.items() for name in names}
    divisible = dict.fromkeys(DIVISIBLE, "tiltyard._arguments.Divisible")
    modules = {
        "options": module(
            "The keywords that each command takes. One that is left out or None has its default.",
            options(found["requests"]),
            *("--base-class", "tiltyard._arguments.Control", "--use-generic-container-types"),
            *("--base-class-map", json.dumps(divisible)),
            *("--extra-template-data", json.dumps({"#all#": {"are_keywords": True}})),
        ),
        "results": module(
            "What the commands return: the fields of `--json`. One that does not apply is None.",
            found["results"],
            *("--base-class", "tiltyard._record.Record", "--base-class-map", json.dumps(bases)),
        ),
    }
    for name, text in modules.items():
        file = HERE / "tiltyard" / f"{name}.py"
        if "--check" not in sys.argv:
            file.write_text(text, "utf-8")
        elif file.read_text("utf-8") != text:
            sys.exit(f"{file} is out of date: install the package, and run generate.py")


if __name__ == "__main__":
    main()
