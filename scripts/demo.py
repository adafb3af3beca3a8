"""A small MCP client that drives an editor. Usage: demo.py PICTURE SERVER_COMMAND..."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from typing import Any

Json = dict[str, Any]

TEXT = "Hello from an agent.\n\nThis was typed over MCP, and read back: héllo, ß, ø, ½ → ✓\n"


class Session:
    """One MCP connection, on a server's standard input and output."""

    def __init__(self, server: "subprocess.Popen[str]") -> None:
        assert server.stdin and server.stdout
        self.requests, self.answers = server.stdin, server.stdout
        self.last_id = 0
        client = {"name": "demo", "version": "1"}
        self.request("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self.send(method="notifications/initialized")

    def send(self, **message: object) -> None:
        print(json.dumps({"jsonrpc": "2.0", **message}), file=self.requests, flush=True)

    def request(self, method: str, **params: object) -> Json:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        answer = json.loads(self.answers.readline() or "{}")
        require("result" in answer, f"{method} got no result", answer)
        return dict(answer["result"])

    def call(self, tool: str, refusal: str | None = None, **arguments: object) -> Json:
        """Calls a tool, which must succeed, or else be refused with the code `refusal`."""
        started = time.monotonic()
        reply = self.request("tools/call", name=tool, arguments=arguments)
        elapsed = time.monotonic() - started
        texts = (block.get("text", "") for block in reply["content"])
        result: Json = json.loads(next(text for text in texts if text.startswith("{")))
        action = result.get("action", {})
        error = action.get("error") or result.get("error") or {}
        require(error.get("code") == refusal, f"{tool} should give {refusal or 'no error'}", error)
        if error:
            verdict = f"{action['outcome']}, {error['code']}: {error['message']}"
        elif action:
            verdict = f"{action['outcome']}, evidence: {action['evidence']}"
        else:
            verdict = f"snapshot {result['snapshot_id']}" if "snapshot_id" in result else "done"
        print(f"   {tool} ({elapsed * 1000:.0f} ms): {verdict}")
        return result


def require(holds: bool, what: str, found: object) -> None:
    if not holds:
        sys.exit(f"The demo failed: {what}. Found: {found}")


def text_area(observation: Json) -> Json:
    elements: list[Json] = observation["ui_elements"]
    areas = [element for element in elements if element["role"] == "textArea"]
    require(bool(areas), "the editor should have a text area", elements)
    return areas[0]


def demonstrate(session: Session, editor: str, picture: str) -> None:
    print("1. Start a private desktop, and an editor on it.")
    launched = session.call("desktop_launch", application={"path": editor})
    pid = launched["application"]["pid"]
    session.call("desktop_wait", until="window_appears", pid=pid, timeout_ms=30_000)
    windows = session.call("desktop_windows", pid=pid)["windows"]
    window = {"pid": pid, "window": windows[0]["target"]["window_id"]}

    print("2. Look at its window.")
    seen = session.call("desktop_inspect", None, **window)
    for element in seen["ui_elements"]:
        print(f"   {'  ' * element['depth']}{element['id']} {element['role']} {element['label']!r}")

    print("3. Type into it.")
    field = {"snapshot": seen["snapshot_id"], "element": text_area(seen)["id"]}
    session.call("desktop_type", None, **field, text=TEXT)

    print("4. Type again from the same snapshot, which is now stale.")
    session.call("desktop_type", "SNAPSHOT_SPENT", **field, text="This must never appear.")

    print("5. Look again, and save the picture.")
    after = session.call("desktop_inspect", None, **window, save_path=picture, overwrite=True)
    held = text_area(after)["value"]
    require(held == TEXT, "the editor should hold the first text only", held)
    print(f"   The editor holds {held!r}\n\nThe picture is {picture}")


def main(picture: str, *server_command: str) -> None:
    editor = shutil.which("mousepad") or sys.exit("The demo needs the editor mousepad.")
    os.makedirs(os.path.dirname(picture), exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # The editor must neither restore nor save over the person's own session.
        folders = {f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "DATA", "CACHE", "STATE")}
        with subprocess.Popen(
            server_command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            env=os.environ | folders,
        ) as server:
            demonstrate(Session(server), editor, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
