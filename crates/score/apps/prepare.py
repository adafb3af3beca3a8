"""Fills the home folder, then serves a site on loopback and prints its address."""

import http.server
import json
import urllib.parse
from pathlib import Path

import documents
import settings


class Site(http.server.BaseHTTPRequestHandler):
    """Has one page, saves what its form sends, and refuses all else."""

    def do_GET(self) -> None:
        if self.path == "/":
            self.reply((Path(__file__).parent / "shop.html").read_text())
        else:
            self.send_error(404)

    def do_POST(self) -> None:
        if self.path != "/order":
            self.send_error(404)
            return
        form = self.rfile.read(int(self.headers["Content-Length"])).decode()
        settings.write("order.json", json.dumps(dict(urllib.parse.parse_qsl(form))))
        self.reply("<title>Thanks</title><h1>Thank you</h1>")

    def reply(self, page: str) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=utf-8")
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_: object) -> None:
        pass


server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Site)
settings.write_all(server.server_port)
documents.write_all()
print(json.dumps(f"http://127.0.0.1:{server.server_port}/"), flush=True)
server.serve_forever()
