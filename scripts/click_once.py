"""Clicks a fixture's button with the `desktop-tools` on PATH, and lets the fixture's log judge.

Usage: desktop-tools headless -- python3 click_once.py FIXTURE.py
"""

import json
import subprocess
import sys
from typing import IO, Any

Json = dict[str, Any]


def call(tool: str, **arguments: object) -> Json:
    command = ["desktop-tools", "call", tool, json.dumps(arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{tool} exited with {done.returncode}: {done.stdout}")
    return dict(json.loads(done.stdout))


def read_until(log: IO[str], key: str, value: str) -> list[Json]:
    lines: list[Json] = []
    for line in log:
        lines.append(json.loads(line))
        if lines[-1].get(key) == value:
            return lines
    sys.exit(f"The fixture ended before {value}: {lines}")


def main(fixture: str) -> None:
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, fixture], stdin=pipe, stdout=pipe, text=True) as app:
        assert app.stdin and app.stdout
        read_until(app.stdout, "event", "ready")
        call("wait", until="window_appears", pid=app.pid, timeout_ms=30_000)
        [window] = call("windows", pid=app.pid)["windows"]
        seen = call("inspect", pid=app.pid, window=window["target"]["window_id"])
        [button] = [it for it in seen["ui_elements"] if it.get("label") == "Count"]
        call("click", snapshot=seen["snapshot_id"], element=button["id"])
        print(json.dumps({"do": "sync"}), file=app.stdin, flush=True)
        log = read_until(app.stdout, "ack", "sync")
    clicks = [line["control"] for line in log if line.get("event") == "clicked"]
    if clicks != ["count"]:
        sys.exit(f"The fixture should log one click on Count: {log}")
    print("The fixture logged one click on Count.")


if __name__ == "__main__":
    main(*sys.argv[1:])
