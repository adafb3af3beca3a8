"""One run of `desktop-tools client SOCKET --serve`, which takes a call on each line."""

import json
import subprocess
import threading
from collections.abc import Mapping
from typing import Any, Literal

from .errors import DesktopError


class Connection:
    def __init__(self, program: str, socket: str) -> None:
        self._turn = threading.Lock()
        self._last_id = 0
        self._client = subprocess.Popen(
            ["desktop-tools", "client", socket, "--serve"],
            executable=program,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def call(
        self, tool: str, arguments: Mapping[str, object], rendering: Literal["json", "outline"]
    ) -> list[str]:
        """Makes one call, and never repeats it. Gives the result's JSON, and any outline."""
        with self._turn:
            self._last_id += 1
            request = {"tool": tool, "arguments": arguments, "rendering": rendering}
            answer = self._exchange({"id": self._last_id, **request})
        if "error" in answer:
            raise DesktopError(answer["error"]["code"], answer["error"]["message"])
        texts = [block["text"] for block in answer["result"]["content"] if "text" in block]
        return texts[1:] if texts[0].startswith("Outcome:") else texts

    def _exchange(self, request: dict[str, object]) -> dict[str, Any]:
        requests, answers = self._client.stdin, self._client.stdout
        if requests is None or answers is None or self._client.poll() is not None:
            raise DesktopError("CLIENT_LOST", "The desktop has stopped. Nothing was sent.")
        requests.write(json.dumps(request, allow_nan=False).encode() + b"\n")
        requests.flush()
        for line in answers:
            answer: dict[str, Any] = json.loads(line)
            # A call that was interrupted, as by a test's time limit, still gets its answer.
            if answer.get("id") in (request["id"], None):
                return answer
        raise DesktopError("CLIENT_LOST", "The client has ended. An action may have landed.")

    def close(self) -> None:
        self._client.communicate()
