"""An S3 server on loopback, behind a proxy that can throttle, drop connections or fail."""

import http.client
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal

import boto3
from moto.server import ThreadedMotoServer

Fault = Literal["throttle", "hang up", "stop halfway", "deny"]
_ERRORS = {"throttle": (503, b"SlowDown"), "deny": (403, b"AccessDenied")}


class FaultyS3(ThreadingHTTPServer):
    def __init__(self, upstream_port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream_port = upstream_port
        # Asked for each request, with its method and Range header.
        self.fault: Callable[[str, str], Fault | None] = lambda method, byte_range: None
        self.faults_served = 0
        # Every value is given, so that no client looks for an account or a host of its own.
        self.environment = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.server_port}",
            "AWS_ENDPOINT_URL_S3": f"http://127.0.0.1:{self.server_port}",
            "AWS_REGION": "us-east-1",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_EC2_METADATA_DISABLED": "true",
            "no_proxy": "127.0.0.1",
        }

    def put(self, bucket: str, files: dict[str, bytes]) -> None:
        client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self.upstream_port}",
            region_name="us-east-1",
            aws_access_key_id="test",
            aws_secret_access_key="test",
        )
        client.create_bucket(Bucket=bucket)
        for key, data in files.items():
            client.put_object(Bucket=bucket, Key=key, Body=data)


class _Handler(BaseHTTPRequestHandler):
    server: FaultyS3

    def do_GET(self) -> None:
        fault = self.server.fault(self.command, self.headers.get("Range", ""))
        self.server.faults_served += fault is not None
        if fault == "hang up":
            return
        if fault in _ERRORS:
            status, code = _ERRORS[fault]
            body = b"<Error><Code>%s</Code></Error>" % code
            headers = [("Content-Length", str(len(body)))]
        else:
            upstream = http.client.HTTPConnection("127.0.0.1", self.server.upstream_port)
            upstream.request(self.command, self.path, headers=dict(self.headers))
            response = upstream.getresponse()
            status, headers, body = response.status, response.getheaders(), response.read()
            upstream.close()
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[: len(body) // 2] if fault == "stop halfway" else body)

    do_HEAD = do_GET


@contextmanager
def faulty_s3() -> Iterator[FaultyS3]:
    upstream = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    upstream.start()
    with FaultyS3(upstream.get_host_and_port()[1]) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
            upstream.stop()
