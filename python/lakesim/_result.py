"""What a command returns."""

import html
from pathlib import Path
from typing import Any

import pandas as pd


class Result:
    """A command's JSON document (see docs/results.md), with its tables as DataFrames."""

    passed: bool
    """False if an expectation failed, or no setting met the bounds."""
    tables: dict[str, pd.DataFrame]
    """One for each CSV file, such as "summary" and "tiers". An unknown value is NaN."""
    text: str
    """What the command prints in a terminal."""
    settings: str | None
    """From `tune`: the settings to paste into the engine's configuration."""
    expectations: list[dict[str, Any]]
    warnings: list[str]
    notes: list[str]
    folder: Path
    """The result files. Without `output`, they are removed when this object is."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.passed = document["passed"]
        self.tables = {name: _frame(rows) for name, rows in document["tables"].items()}
        self.text = document["text"]
        self.settings = document.get("settings")
        self.expectations = document.get("expectations", [])
        self.warnings = document["warnings"]
        self.notes = document["notes"]
        self.folder = Path(document["folder"]).absolute()
        # It is read now, because a later command may write to the same folder.
        report = self.folder / "report.html"
        self._report = report.read_text(encoding="utf-8") if report.exists() else None

    @property
    def summary(self) -> pd.DataFrame:
        """A row for each policy at each sweep point. From `inspect`, the log's totals."""
        return self.tables["summary" if "summary" in self.tables else "profile"]

    def __repr__(self) -> str:
        return self.text + "".join(f"note: {note}\n" for note in self.notes)

    def _repr_html_(self) -> str:
        if self._report is None:
            return f"<pre>{html.escape(repr(self))}</pre>"
        # The frame keeps the page's styles apart from the notebook's. Without the base, a link to
        # a section of the page would load the notebook into the frame.
        page = self._report + '<base href="about:srcdoc">'
        return (
            '<iframe title="lakesim report" style="width: 100%; height: 80vh; min-height: 600px; '
            f'border: 0" srcdoc="{html.escape(page)}"></iframe>'
        )


def _frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows)
    # pandas cannot tell the type of a column in which every value is unknown.
    return frame.astype(dict.fromkeys(frame.columns[frame.isna().all()], float))
