"""The example and the manual's code. They are found from the folder in which pytest runs."""

import re
import runpy
from pathlib import Path

import pytest

ROOT = Path.cwd()


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr("sys.argv", ["example"])


def test_the_example_plots_a_curve_for_a_policy_of_its_own() -> None:
    curves = runpy.run_path("examples/python/miss_ratio_curve.py")["curves"]
    assert Path("miss_ratio_curve.png").read_bytes().startswith(b"\x89PNG")
    # LRU never hits in a loop that does not fit. MRU keeps half of it, in 19 of the 20 rounds.
    assert (curves["lru"] == 1).all()
    assert curves["Mru"][500] == pytest.approx(1 - 0.5 * 19 / 20)
    assert (curves["belady"] <= curves["Mru"]).all()


@pytest.mark.filterwarnings("ignore::lakesim.ResultWarning")
def test_the_manuals_code_runs() -> None:
    blocks = re.findall(
        r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.M | re.S
    )
    assert blocks
    exec("\n".join(blocks), {})
