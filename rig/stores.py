"""Where tables' files are kept: MinIO, or a local folder for Spark, which has no S3 client."""

import json
from abc import ABC, abstractmethod
from datetime import datetime

import boto3
from botocore.config import Config

from rig.calls import Call
from rig.receiver import Receiver
from rig.servers import HOST, KEY, REGION, SECRET, Servers, free_port, listens

BUCKET = "lake"
ENGINE_AGENT = "rig-engine"  # Tells the engine from the metastore and the rig in MinIO's log.
LIST_METHODS = ("ListObjectsV2", "ListObjectsV1", "listStatus")
GET_METHODS = ("GetObject", "open")


class Store(ABC):
    """A key is a path below `root`. What the rig itself does here is not among the requests."""

    root: str

    @abstractmethod
    def put(self, key: str, body: bytes) -> None: ...

    @abstractmethod
    def delete(self, key: str) -> None: ...

    @abstractmethod
    def sizes(self, folder: str) -> dict[str, int]:
        """The size of each file below a folder, by key."""

    @abstractmethod
    def requests(self, folder: str) -> list[Call]:
        """The engine's requests for a folder and for what is below it."""


class Minio(Store):
    def __init__(self, servers: Servers, receiver: Receiver) -> None:
        self.receiver, self.port = receiver, free_port()
        self.root, self.url = f"s3://{BUCKET}", f"http://{HOST}:{self.port}"
        servers.folder(f"minio/data/{BUCKET}")
        program = servers.installed("servers") / "bin/minio"
        servers.start(
            "minio",
            [program, "server", "data", f"--address={HOST}:{self.port}"],
            lambda: listens(self.port),
            MINIO_ROOT_USER=KEY,
            MINIO_ROOT_PASSWORD=SECRET,
            MINIO_UPDATE="off",
            MINIO_BROWSER="off",
            MINIO_CALLHOME_ENABLE="off",
            MINIO_AUDIT_WEBHOOK_ENABLE="on",
            MINIO_AUDIT_WEBHOOK_ENDPOINT=f"{receiver.url}/s3",
        )
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=KEY,
            aws_secret_access_key=SECRET,
            region_name=REGION,
            config=Config(
                s3={"addressing_style": "path"},
                proxies={},
                request_checksum_calculation="when_required",
            ),
        )

    def put(self, key: str, body: bytes) -> None:
        self.client.put_object(Bucket=BUCKET, Key=key, Body=body)

    def delete(self, key: str) -> None:
        self.client.delete_object(Bucket=BUCKET, Key=key)

    def sizes(self, folder: str) -> dict[str, int]:
        pages = self.client.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=folder)
        return {entry["Key"]: entry["Size"] for page in pages for entry in page.get("Contents", [])}

    def requests(self, folder: str) -> list[Call]:
        calls = []
        for record in map(json.loads, self.receiver.lines["s3"]):
            # MinIO stamps a record when its reply is complete.
            time = datetime.fromisoformat(record["time"]).timestamp()
            key = record["api"].get("object") or record.get("requestQuery", {}).get("prefix", "")
            if key.startswith(folder) and record.get("userAgent", "").startswith(ENGINE_AGENT):
                calls.append(Call(time, record["api"]["name"], key))
        return sorted(calls, key=lambda call: call.time)


class LocalFolder(Store):
    """Its requests are those that java/CountingFileSystem.java writes to `log`."""

    def __init__(self, servers: Servers) -> None:
        self.path = servers.folder(BUCKET)
        self.root = f"file:{self.path}"
        self.log = servers.run / "requests.tsv"
        self.log.touch()

    def put(self, key: str, body: bytes) -> None:
        (self.path / key).parent.mkdir(parents=True, exist_ok=True)
        (self.path / key).write_bytes(body)

    def delete(self, key: str) -> None:
        (self.path / key).unlink()

    def sizes(self, folder: str) -> dict[str, int]:
        files = [path for path in (self.path / folder).rglob("*") if path.is_file()]
        return {str(path.relative_to(self.path)): path.stat().st_size for path in files}

    def requests(self, folder: str) -> list[Call]:
        calls = []
        for line in self.log.read_text().splitlines():
            milliseconds, method, path = line.split("\t")
            key = path.removeprefix(f"{self.path}/")
            if key.startswith(folder):
                calls.append(Call(int(milliseconds) / 1000, method, key))
        return calls
