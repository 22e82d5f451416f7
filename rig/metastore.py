"""A Hive Metastore on MySQL, from the Hive 2.3 jars that come with Spark."""

import os
import re
import socket
import struct
import subprocess
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from rig.calls import Call
from rig.servers import (
    HOST,
    JVM_OPTIONS,
    KEY,
    QUICK_START,
    REGION,
    SECRET,
    SOURCES,
    RigError,
    Servers,
    free_port,
    listens,
    write_properties,
)
from rig.stores import Minio, Store

AUDIT_LINE = re.compile(r"(\S+) .*ugi=\S+\tip=\S+\tcmd=(?:source:\S+ )?([a-z]\w+)(.*)")
CALL, REPLY = 1, 2  # The kinds of Thrift message.
Argument = str | bool | int | list[str]


def text(value: str) -> bytes:
    return struct.pack(">i", len(value.encode())) + value.encode()


def thrift_header(kind: int, method: str) -> bytes:
    return struct.pack(">HH", 0x8001, kind) + text(method) + struct.pack(">i", 1)


def thrift_request(method: str, *arguments: Argument) -> bytes:
    """Encodes a call in Thrift's binary protocol. An int is a 16-bit limit on the results."""

    def field(number: int, value: Argument) -> bytes:
        if isinstance(value, bool):
            return struct.pack(">bh?", 2, number, value)
        if isinstance(value, int):
            return struct.pack(">bhh", 6, number, value)
        if isinstance(value, str):
            return struct.pack(">bh", 11, number) + text(value)
        return struct.pack(">bhbi", 15, number, 11, len(value)) + b"".join(map(text, value))

    fields = b"".join(field(*entry) for entry in enumerate(arguments, 1))
    return thrift_header(CALL, method) + fields + b"\0"


def start_mysql(servers: Servers, port: int) -> subprocess.Popen[bytes]:
    """Starts MySQL with the metastore's user and database."""
    programs = servers.installed("servers") / "bin"
    server = [f"{programs}/mysqld", "--no-defaults", f"--datadir={servers.folder('mysql')}/data"]
    server += ["--user=root"] if os.getuid() == 0 else []
    subprocess.run([*server, "--initialize-insecure"], check=True, capture_output=True)
    server += [
        f"--bind-address={HOST}",
        f"--port={port}",
        "--socket=mysql.sock",
        "--mysqlx=OFF",
        "--skip-log-bin",
        "--performance-schema=OFF",
        "--innodb-flush-log-at-trx-commit=0",
    ]
    process = servers.start("mysql", server, lambda: listens(port))
    sql = (
        f"CREATE USER hive@'{HOST}' IDENTIFIED BY 'rig'; GRANT ALL ON *.* TO hive@'{HOST}';"
        "CREATE DATABASE metastore CHARACTER SET latin1; USE metastore;"
    ) + (SOURCES / "metastore_tables.sql").read_text()
    client = [f"{programs}/mysql", "--no-defaults", "-uroot", f"-h{HOST}", f"-P{port}"]
    subprocess.run([*client, "-e", sql], check=True)
    return process


def hive_site(mysql_port: int, warehouse: Path, store: Store) -> str:
    settings = {
        # With MySQL's own driver, DataNucleus writes CREATE TABLE statements that do not parse.
        "javax.jdo.option.ConnectionURL": f"jdbc:mariadb://{HOST}:{mysql_port}/metastore"
        "?allowPublicKeyRetrieval=true",
        "javax.jdo.option.ConnectionDriverName": "org.mariadb.jdbc.Driver",
        "javax.jdo.option.ConnectionUserName": "hive",
        "javax.jdo.option.ConnectionPassword": "rig",
        "datanucleus.connectionPoolingType": "HikariCP",
        # Spark's jars have no schema scripts, so DataNucleus creates the tables. It must not create
        # foreign keys too (autoCreateAll), which waits for ever on the metastore's own lock.
        "datanucleus.schema.autoCreateTables": "true",
        "hive.metastore.schema.verification": "false",
        "hive.metastore.server.min.threads": "8",
        "hive.metastore.warehouse.dir": warehouse.as_uri(),
        "hive.metastore.disallow.incompatible.col.type.changes": "false",
    }
    if isinstance(store, Minio):
        settings |= {
            # Spark's jars have no S3 client, so the metastore borrows Trino's.
            "fs.s3.impl": "io.trino.hdfs.s3.TrinoS3FileSystem",
            "trino.s3.endpoint": store.url,
            "trino.s3.region": REGION,
            "trino.s3.path-style-access": "true",
            "trino.s3.ssl.enabled": "false",
            "trino.s3.access-key": KEY,
            "trino.s3.secret-key": SECRET,
        }
    entries = "".join(
        f"<property><name>{key}</name><value>{value}</value></property>\n"
        for key, value in settings.items()
    )
    return f"<configuration>\n{entries}</configuration>\n"


def borrowed_jars(servers: Servers) -> list[Path]:
    """Trino's S3 client and MariaDB driver, without the jars that clash with Spark's."""
    plugins = servers.installed("trino") / "opt/trino-server/plugin"
    clashing = ("hadoop-", "log4j", "slf4j", "logback", "jcl", "rubix", "gcs")
    jars = [*sorted(plugins.glob("hive/hdfs/*.jar")), *plugins.glob("mariadb/mariadb-java-*.jar")]
    return [jar for jar in jars if not jar.name.startswith(clashing)]


class Metastore:
    def __init__(self, servers: Servers, store: Store, is_timed: bool = False) -> None:
        conf, self.log = servers.folder("metastore/conf"), servers.run / "metastore/audit.log"
        mysql_port = free_port()
        self.processes = [start_mysql(servers, mysql_port)]
        site = hive_site(mysql_port, servers.run / "metastore/warehouse", store)
        (conf / "hive-site.xml").write_text(site)
        write_properties(
            conf / "log4j2.properties",
            {
                "appender.file.type": "File",
                "appender.file.name": "file",
                "appender.file.fileName": self.log,
                "appender.file.layout.type": "PatternLayout",
                "appender.file.layout.pattern": "%d{ISO8601} %5p [%t] %c{2}: %m%n",  # Hive's own.
                "rootLogger.level": "info",
                "rootLogger.appenderRef.file.ref": "file",
            },
        )
        servers.compile("HiveAuthUtils.java", conf)
        class_path = [conf, servers.spark_home() / "jars/*", *borrowed_jars(servers)]
        self.port = free_port()
        self.uri = f"thrift://{HOST}:{self.port}"
        command = [
            str(servers.java()),
            "-Xmx1g",
            *JVM_OPTIONS,
            *([] if is_timed else [QUICK_START]),
            "--add-opens=java.base/java.net=ALL-UNNAMED",
            f"-Dlog4j.configurationFile={conf / 'log4j2.properties'}",
            *("-cp", ":".join(map(str, class_path))),
            *("org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(self.port)),
        ]
        self.processes.append(servers.start("metastore", command, lambda: listens(self.port)))

    def call(self, method: str, *calls: Sequence[Argument]) -> bytes:
        """Calls a method once for each list of arguments, as a system other than the engine would.

        The calls share a connection, because opening one is slow. Returns their replies.
        """
        with socket.create_connection((HOST, self.port)) as connection:
            connection.sendall(b"".join(thrift_request(method, *call) for call in calls))
            connection.shutdown(socket.SHUT_WR)  # The server closes its end after the last reply.
            replies = connection.makefile("rb").read()
        # A reply starts with a field's type and number. Field 0 is a result, not an exception.
        result = re.escape(thrift_header(REPLY, method)) + rb".\x00\x00"
        if len(re.findall(result, replies, re.DOTALL)) != len(calls):
            raise RigError(f"The metastore refused a call of {method}. See {self.log}.")
        return replies

    def add_partitions(self, schema: str, table: str, names: Sequence[str]) -> None:
        self.call("append_partition_by_name", *((schema, table, name) for name in names))

    def calls(self, schema: str) -> list[Call]:
        """The calls in the audit log that name a schema, whoever made them."""
        calls, names_schema = [], re.compile(rf"\b{schema}\b")
        for line in filter(names_schema.search, self.log.read_text().splitlines()):
            if found := AUDIT_LINE.match(line):
                time = datetime.fromisoformat(found[1]).replace(tzinfo=UTC).timestamp()
                calls.append(Call(time, found[2], found[3].strip(), line))
        return calls
