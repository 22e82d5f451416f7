"""Writes a finished experiment's folder. docs/rig.md describes its files."""

import csv
import gzip
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from rig.calls import Call, between, by_method, tally
from rig.experiment import MARGIN_SECONDS, Experiment, Record
from rig.servers import RigError, write_properties
from rig.stores import GET_METHODS, LIST_METHODS

Row = Mapping[str, object]
EVENT_COLUMNS = ("time", "op", "table", "partition", "size", "query_id", "own", "predicate")
# The first pattern that a key matches gives its kind.
OBJECT_KINDS = {
    "metadata_json": r"\.metadata\.json$",
    "manifest_list": r"/snap-[^/]*\.avro$",
    "manifest": r"\.avro$",
    "statistics": r"\.stats$|/_trino_meta/",
    "last_checkpoint": r"/_last_checkpoint$",
    "checkpoint": r"\.checkpoint\.parquet$",
    "commit": r"/_delta_log/\d+\.json$",
    "log_folder": r"/_delta_log/?$",
    "data": "",
}
VERBS = {"GetObject": "GET", "HeadObject": "HEAD"} | dict.fromkeys(LIST_METHODS, "LIST")


def write_csv(path: Path, rows: Sequence[Row], columns: Sequence[str] = ()) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path, "w", newline="") as file:
        writer = csv.DictWriter(file, columns or list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)


def write_gzip(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes(gzip.compress("".join(line + "\n" for line in lines).encode(), mtime=0))


def metadata_requests(requests: list[Call]) -> list[tuple[str, str, str]]:
    """The verb, kind and file name of each request that reads a table format's metadata."""
    found = []
    for request in requests:
        kind = next(k for k, pattern in OBJECT_KINDS.items() if re.search(pattern, request.detail))
        if kind != "data" and request.method in VERBS:
            found.append((VERBS[request.method], kind, request.detail.partition("/")[2]))
    return found


def time_of(record: Record) -> str:
    """A read takes effect when it starts, and a write when it ends."""
    return f"{record.result.start if record.step.op == 'read' else record.result.end:.3f}"


def event_rows(schema: str, number: int, record: Record) -> list[Row]:
    step, is_read = record.step, record.step.op == "read"
    row: dict[str, object] = {
        "time": time_of(record),
        "op": step.op,
        "table": f"{schema}.{step.table.name}",
        "size": record.files[-1].size or "" if record.files and not is_read else "",
        "query_id": f"q{number}" if is_read else "",
        "own": int(step.own),
        "predicate": step.predicate,
    }
    partitions = [f"dt={day}" for day in step.days if step.predicate or not is_read]
    rows: list[Row] = [row | {"partition": partition} for partition in partitions or [""]]
    return rows + ([row | {"table": f"{schema}.dim", "predicate": ""}] if step.join else [])


def truth_row(
    experiment: Experiment, number: int, calls: list[Call], requests: list[Call]
) -> dict[str, object]:
    record = experiment.records[number]
    step, result, is_read = record.step, record.result, record.step.op == "read"
    opened = {request.detail for request in requests if request.method in GET_METHODS}
    return {
        "step": number,
        "time": time_of(record),
        "seconds": f"{result.end - result.start:.3f}",
        f"{experiment.engine.name}_query_id": result.query_id,
        "op": step.op,
        "own": int(step.own),
        "table": f"{experiment.client.name}.{step.table.name}",
        "predicate": step.predicate,
        "join": int(step.join),
        "partitions": len(step.days),
        "outcome": record.outcome(opened) if is_read else "",
        "data_age": f"{age:.1f}" if is_read and (age := record.data_age()) is not None else "",
        "rows": len(result.rows) if is_read else "",
        "rows_expected": sum(file.rows for file in record.files) if is_read else "",
        "metastore_calls": len(calls),
        "metastore_methods": by_method(calls),
        "listings": sum(request.method in LIST_METHODS for request in requests),
        "s3_methods": by_method(requests),
        "error": result.error[:120],
    }


def table_rows(experiment: Experiment) -> list[Row]:
    workload = experiment.plan.workload
    return [
        {
            "table": f"{experiment.client.name}.{table.name}",
            "partitions": table.partitions,
            "files": 1,
            "format": "parquet" if table.file_format == "PARQUET" else "csv",
        }
        | (
            {"size": experiment.first_sizes[table]}
            if workload.table_format == "hive"
            else {"table_format": workload.table_format}
        )
        for table in workload.tables
    ]


def by_step(records: list[Record], calls: list[Call]) -> list[list[Call]]:
    """Gives each of the engine's own steps the calls made before the next step starts.

    That includes the refreshes that a query starts in the background. An outside write gets none.
    """
    ends = [record.result.start for record in records[1:]]
    ends.append(records[-1].result.end + MARGIN_SECONDS)
    return [
        between(calls, record.result.start, end)
        if record.step.op == "read" or record.step.own
        else []
        for record, end in zip(records, ends, strict=True)
    ]


def save(experiment: Experiment, folder: Path, keeps_whole_log: bool) -> None:
    engine, client, records = experiment.engine, experiment.client, experiment.records
    write_properties(folder / engine.settings_file, client.settings, engine.settings_separator)
    write_csv(folder / "tables.csv", table_rows(experiment))

    events = [row for entry in enumerate(records) for row in event_rows(client.name, *entry)]
    outside = [row for row in events if row["op"] != "read" and not row["own"]]
    write_csv(folder / "events.csv", events, EVENT_COLUMNS)
    write_csv(folder / "outside_writes.csv", outside, EVENT_COLUMNS)

    calls = by_step(records, engine.metastore.calls(client.name))
    requests = by_step(records, engine.store.requests(f"{client.name}.db"))
    if not any(calls) or not any(requests):
        raise RigError(f"The logs show no calls or no storage requests for {client.name}.")
    truth = [truth_row(experiment, n, calls[n], requests[n]) for n in range(len(records))]
    if client.table_format != "hive":
        lines = ["step,verb,kind,key"]
        for number, found in enumerate(map(metadata_requests, requests)):
            truth[number]["metadata_requests"] = tally(f"{verb}:{kind}" for verb, kind, _ in found)
            lines += [",".join([str(number), *request]) for request in found]
        write_gzip(folder / "metadata_requests.csv.gz", lines)
    write_csv(folder / "truth.csv", truth)
    write_gzip(folder / "audit.log.gz", (call.line for step in calls for call in step))

    own = [record.result for record in records if record.step.op == "read" or record.step.own]
    if log := engine.log(client, own, keeps_whole_log):
        lines = [json.dumps(event, separators=(",", ":")) for event in log]
        write_gzip(folder / f"{engine.name}.jsonl.gz", lines)
