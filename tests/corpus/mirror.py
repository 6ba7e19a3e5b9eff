"""A local stand-in for the host of the public datasets."""

import csv
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path


def read_manifest(data_folder):
    with (Path(data_folder) / "MANIFEST.tsv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


@contextmanager
def serve_mirror(data_folder):
    """Serve each file of the manifest at /REPO/COMMIT/PATH. Yields a value for ENC2DEC_MIRROR."""
    files = {
        f"/{row['repo']}/{row['commit']}/{row['path_in_repo']}": Path(data_folder) / row["path"]
        for row in read_manifest(data_folder)
    }

    def answer(request):
        if request.path not in files:
            request.send_error(404)
            return
        send(request, files[request.path].read_bytes())

    with serve(answer) as url:
        yield url


def send(request, body, length=None):
    request.send_response(200)
    request.send_header("Content-Length", str(length or len(body)))
    request.end_headers()
    request.wfile.write(body)


@contextmanager
def serve(answer):
    """Run a server on a free local port that calls `answer(request)` for each GET."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            try:
                answer(self)
            except ConnectionError:  # the client stopped the download
                self.close_connection = True

        def log_message(self, *args):
            """Stay quiet, so that tests can check that the client does."""

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()
