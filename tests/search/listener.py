"""An HTTP server on loopback that answers as a function says."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def listening(answer, tls=None):
    """Yield its URL. `answer(request, body)` gives a status and JSON, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def handle_any(self):
            if reply := answer(self, self.rfile.read(int(self.headers.get("Content-Length", 0)))):
                content = json.dumps(reply[1]).encode()
                # The client may have given up.
                with suppress(ConnectionError):
                    self.send_response(reply[0])
                    self.send_header("Content-Type", "application/json")
                    self.send_header("Content-Length", str(len(content)))
                    self.end_headers()
                    self.wfile.write(content)

        do_GET = do_PUT = do_POST = handle_any

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
