"""A TCP relay on loopback that records requests and holds each one back for a while."""

import select
import socket
import socketserver
import threading
import time
from contextlib import suppress

from rig.servers import HOST, Servers

CHUNK_BYTES = 1 << 20


class Connection(socketserver.BaseRequestHandler):
    server: "Relay"

    def handle(self) -> None:
        with suppress(ConnectionError), socket.create_connection(self.server.target) as upstream:
            request: bytearray | None = None  # What the client has sent since the last reply.
            while True:
                source = select.select([self.request, upstream], [], [])[0][0]
                if not (data := source.recv(CHUNK_BYTES)):
                    return
                if source is upstream:
                    request = None
                    self.request.sendall(data)
                    continue
                if request is None:
                    request = bytearray()
                    self.server.requests.append(request)
                    time.sleep(self.server.delay_seconds)
                request += data
                upstream.sendall(data)


class Relay(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 128

    def __init__(self, servers: Servers, target_port: int) -> None:
        super().__init__((HOST, 0), Connection)
        self.target = (HOST, target_port)
        self.address = f"{HOST}:{self.server_address[1]}"
        self.delay_seconds = 0.0
        self.requests: list[bytearray] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()
        servers.callback(self.shutdown)

    def take(self) -> list[bytearray]:
        """The requests since the last call of this method."""
        taken, self.requests = self.requests, []
        return taken
