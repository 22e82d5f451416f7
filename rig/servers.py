"""Installs packages from conda-forge, and runs servers on loopback until the rig ends."""

import socket
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

HOST = "127.0.0.1"
KEY, SECRET, REGION = "rig-dummy-key", "rig-dummy-secret", "us-east-1"
SOURCES = Path(__file__).resolve().parent
# Servers get this environment and none of the user's, so that they cannot find real credentials.
ENVIRONMENT = {
    "PATH": "/usr/bin:/bin",
    "TZ": "UTC",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": KEY,
    "AWS_SECRET_ACCESS_KEY": SECRET,
    "AWS_REGION": REGION,
}
QUICK_START = "-XX:TieredStopAtLevel=1"  # Where the rig only counts calls, peak speed is no use.
JVM_OPTIONS = [
    "-XX:+UseSerialGC",
    "-XX:ReservedCodeCacheSize=256m",
    "-Duser.timezone=UTC",
    "-Duser.name=rig",
    "-Dfile.encoding=UTF-8",
    "-Djava.net.preferIPv4Stack=true",
]
# rig/measure installs one more, "spark", which holds the Python that runs the rig.
PACKAGES = {
    "servers": ["minio-server", "mysql-server", "mysql-client"],
    "trino": ["trino-server=434"],
    "presto": ["presto-server=0.284"],
}
START_SECONDS, STOP_SECONDS = 300, 10


class RigError(Exception):
    """A failure whose message tells the user enough, so that no traceback is printed."""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def write_properties(path: Path, properties: Mapping[str, object], separator: str = "=") -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}{separator}{value}\n" for key, value in properties.items()))


def stop(process: subprocess.Popen[bytes]) -> None:
    process.terminate()
    try:
        process.wait(STOP_SECONDS)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Servers(ExitStack):
    """The servers of one run. Leaving the `with` block stops them, the last one first."""

    def __init__(self, work: Path, run: Path) -> None:
        super().__init__()
        self.work = work  # Installed packages, which later runs use again.
        self.run = run  # This run's data and logs.

    def installed(self, name: str) -> Path:
        """Returns the folder of a set of PACKAGES, and installs it on first use."""
        prefix = self.work / name
        if not (prefix / "installed").exists():
            channel = ["--override-channels", "-c", "conda-forge"]
            command = ["micromamba", "create", "-y", "-q", "-p", str(prefix), *channel]
            subprocess.run([*command, *PACKAGES[name]], check=True)
            (prefix / "installed").touch()
        return prefix

    def folder(self, name: str) -> Path:
        (self.run / name).mkdir(parents=True, exist_ok=True)
        return self.run / name

    def start(
        self,
        name: str,
        command: Sequence[str | Path],
        is_ready: Callable[[], bool],
        **environment: str,
    ) -> subprocess.Popen[bytes]:
        """Starts a server in a folder of its own, and returns once it is ready."""
        folder = self.folder(name)
        with open(folder / "output.log", "wb") as output:
            process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env=ENVIRONMENT | {"HOME": str(folder)} | environment,
                start_new_session=True,  # Ctrl-C reaches only the rig, which stops them in order.
            )
        self.callback(stop, process)
        deadline = time.monotonic() + START_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise RigError(f"{name} did not start. See {folder / 'output.log'}.")
            time.sleep(0.5)
        print(f"{name} is up", flush=True)
        return process

    def java(self) -> Path:
        return self.installed("trino") / "bin/java"

    def spark_home(self) -> Path:
        return next(self.work.glob("spark/lib/python3.??/site-packages/pyspark"))

    def compile(self, source: str, folder: Path) -> None:
        """Compiles one class of rig/java against Spark's jars."""
        jars = self.spark_home() / "jars/*"
        options: list[str | Path] = [f"-J{QUICK_START}", "-proc:none", "-cp", jars]
        command = [self.java().with_name("javac"), *options, "-d", folder]
        subprocess.run([*command, SOURCES / "java" / source], check=True)
