"""The command line of rig/measure."""

import argparse
import re
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from rig.engines.engine import Client, Settings
from rig.engines.presto import Presto
from rig.engines.spark import Spark
from rig.engines.trino import CONNECTORS, Trino
from rig.experiment import MARGIN_SECONDS, Plan, run_side_by_side, set_up
from rig.probes import burst, latency, races, statements
from rig.recording import save, write_csv
from rig.servers import RigError, Servers

ENGINES: dict[str, type[Trino | Presto | Spark]] = {
    "trino": Trino,
    "presto": Presto,
    "spark": Spark,
}
CACHE_SETTING = re.compile(
    r"(hive|delta)\.(metastore-(stats-)?cache|metastore-refresh|file-status-cache|per-transaction)"
    r"|hive\.metastore\.partition-batch-size|delta\.metadata\.|iceberg\.metadata-cache"
    r"|fs\.memory-cache"
)
PROBES = {"burst": burst, "latency": latency, "races": races, "statements": statements}
LOG_DELAY_SECONDS = 5  # MinIO and the engines write their logs a little after the fact.


def prepare(out: Path, results: Iterable[Path]) -> None:
    """Fails now, and not minutes later, if the results cannot be written."""
    for path in results:
        if path.exists():
            raise RigError(f"{path} exists. Remove it to measure it again.")
    out.mkdir(parents=True, exist_ok=True)


def with_tuned_settings(plan: Plan, recording: str, settings_file: str) -> Plan:
    """The plan in the schema of the recording that was tuned on, with the tuned cache settings."""
    others = {k: v for k, v in plan.client.settings.items() if not CACHE_SETTING.match(k)}
    settings = others | cache_settings(Path(settings_file))
    schema = Path(recording).name.replace("-", "_")
    return replace(plan, client=replace(plan.client, name=schema, settings=settings))


def measure_workloads(servers: Servers, arguments: argparse.Namespace) -> None:
    engine_type = ENGINES[arguments.command]
    plans = [Plan.parse(engine_type, name) for name in dict.fromkeys(arguments.names)]
    if arguments.tuned:
        plans = [with_tuned_settings(plan, *arguments.tuned) for plan in plans]
        if len(plans) > 1:
            raise RigError("--tuned takes one workload, because the settings name its schema.")
    if arguments.steps < 1:
        raise RigError("--steps must be at least 1.")
    prepare(arguments.out, (arguments.out / plan.name for plan in plans))

    engine = engine_type(servers, [plan.client for plan in plans])
    experiments = set_up(engine, plans)
    slot_seconds = max(plan.workload.slot_seconds for plan in plans)
    print(f"Running for {arguments.steps * slot_seconds:.0f} s", flush=True)
    errors = run_side_by_side(experiments, arguments.steps)
    time.sleep(LOG_DELAY_SECONDS)
    for experiment, error in zip(experiments, errors, strict=True):
        name = experiment.plan.name
        if error:
            print(f"{name} failed: {error}", file=sys.stderr)
            continue
        save(experiment, arguments.out / name, arguments.whole_log)
        late = [number for number, record in enumerate(experiment.records) if record.overran]
        timing = f"steps {late} ended over {MARGIN_SECONDS:.0f} s into their slots"
        print(f"Wrote {arguments.out / name}: {timing if late else 'every step kept its slot'}.")
    if any(errors):
        raise RigError("Some workloads failed.")


def run_probes(servers: Servers, arguments: argparse.Namespace) -> None:
    paths = {name: arguments.out / f"{name}.csv" for name in arguments.names}
    prepare(arguments.out, paths.values())
    trino = Trino(servers, [], times_metastore="latency" in paths)
    for name, path in paths.items():
        write_csv(path, PROBES[name].measure(trino))
        print(f"Wrote {path}.", flush=True)


def check_settings(servers: Servers, arguments: argparse.Namespace) -> None:
    """Has Trino create a catalog from each file, which checks its settings as a start does."""
    files = {name: path for name in CONNECTORS if (path := getattr(arguments, name))}
    if not files:
        raise RigError("Name a file with at least one of --hive, --iceberg and --delta.")
    clients = [
        Client(f"{name}_settings", cache_settings(path), name) for name, path in files.items()
    ]
    trino = Trino(servers, [])
    for client, path in zip(clients, files.values(), strict=True):
        trino.add(client)
        print(f"Trino accepts from {path}: {', '.join(client.settings) or 'no cache settings'}.")


def cache_settings(path: Path) -> Settings:
    """Leaves out every other setting, so that Trino never gets a real address or secret."""
    lines = (line.partition("=") for line in path.read_text("utf-8-sig").splitlines())
    settings = {key.strip(): value.strip() for key, _, value in lines}
    return {key: value for key, value in settings.items() if CACHE_SETTING.match(key)}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="rig/measure", description="See docs/rig.md.")
    commands = parser.add_subparsers(dest="command", required=True)
    for name in ENGINES:
        command = commands.add_parser(name, help=f"record timed workloads on {name.capitalize()}")
        command.add_argument("out", type=Path, help="gets a folder for each workload")
        command.add_argument("names", nargs="+", metavar="WORKLOAD-CONFIGURATION-SEED")
        command.add_argument("--steps", type=int, default=135, help="how many (default: 135)")
        command.add_argument(
            "--whole-log", action="store_true", help="do not trim the engine's log"
        )
        command.add_argument(
            "--tuned",
            nargs=2,
            metavar=("RECORDING", "SETTINGS"),
            help="use the settings.txt that was tuned on that recording",
        )
        command.set_defaults(measure=measure_workloads)
    command = commands.add_parser("probe", help="make short measurements on Trino")
    command.add_argument("out", type=Path, help="gets a CSV file for each probe")
    command.add_argument("names", nargs="+", choices=PROBES)
    command.set_defaults(measure=run_probes)
    command = commands.add_parser("accepts", help="check that Trino accepts cache settings")
    for name in CONNECTORS:
        command.add_argument(f"--{name}", type=Path, metavar="FILE", help="a catalog's properties")
    command.set_defaults(measure=check_settings)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, lambda number, _: sys.exit(128 + number))
    work = Path(sys.prefix).resolve().parent  # rig/measure runs the Python of WORK/spark.
    run = Path(tempfile.mkdtemp(prefix="run-", dir=work))
    try:
        with Servers(work, run) as servers:
            arguments.measure(servers, arguments)
    except (RigError, OSError) as error:
        sys.exit(f"rig/measure: {error}")
    finally:
        if not any(run.iterdir()):
            run.rmdir()
    shutil.rmtree(run, ignore_errors=True)  # After a failure the servers' logs stay.


if __name__ == "__main__":
    main()
