"""Keeps Spark sessions alive, and runs the SQL that is posted to /SESSION on loopback.

Usage: spark_driver.py PORT      Spark's settings come from $SPARK_CONF_DIR.
"""

import json
import signal
import sys
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from py4j.protocol import Py4JError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession


@cache
def session(name: str) -> Any:
    """Each session has its own cache of relations, and so its own listings."""
    return SparkSession.builder.getOrCreate().newSession()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        spark = session(self.path)
        spark.sparkContext.setJobDescription(request["query_id"])
        try:
            frame = spark.sql(request["sql"])
            reply = {"columns": frame.columns, "rows": frame.collect()}
        except (PySparkException, Py4JError) as error:
            reply = {"error": str(error)}
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with SparkSession.builder.getOrCreate():
        ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
