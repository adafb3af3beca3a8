"""A private desktop."""

import json
import os
import shutil
import signal
import subprocess
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Self

from .connection import Connection
from .errors import DesktopError, step_error
from .tools import AppExit, Fault, LaunchArgumentsApplication, Step, StepsReply, Tools
from .window import Window

# A build may take as long as the test runner allows.
LONGEST_LAUNCH_MS = 86_400_000


def _is_failure(end: AppExit, steps: Sequence[Step]) -> bool:
    """A status is meant where a step waits for the app to quit, and a kill where one quits it."""
    if "signal" in end:
        is_killed = end["signal"] in (signal.SIGKILL, signal.SIGTERM)
        return not (is_killed and any(step["tool"] == "quit" for step in steps))
    return bool(end.get("status")) and all(step.get("until") != "app_quit" for step in steps)


class _Tools(Tools):
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _call(self, tool: str, arguments: Mapping[str, object]) -> Any:
        result = json.loads(self._connection.call(tool, arguments, "json")[0])
        if "error" in result:
            raise DesktopError(result["error"]["code"], result["error"]["message"])
        return result


class Desktop:
    """Starts a private desktop. It ends with `stop`, or at the latest with this process.

    `size` is written as in `1280x800`, and `trace` is the folder to record a trace in.
    """

    def __init__(
        self,
        *,
        size: str | None = None,
        trace: str | os.PathLike[str] | None = None,
        program: str = "desktop-tools",
    ) -> None:
        found = shutil.which(program)
        if found is None:
            raise DesktopError("CLIENT_NOT_STARTED", f"{program} is not installed, or not on PATH.")
        self.name = f"python-{uuid.uuid4().hex[:8]}"
        """What `desktop-tools watch --desktop` takes."""
        words = ["desktop-tools", "headless", "start", "--attached", self.name]
        words += [f"--size={size}"] if size else []
        words += [f"--trace={os.fspath(trace)}"] if trace else []
        pipe = subprocess.PIPE
        self._owner = subprocess.Popen(
            words, executable=found, stdin=pipe, stdout=pipe, stderr=pipe, text=True
        )
        started = self._owner.stdout.readline() if self._owner.stdout else ""
        if not started:
            raise DesktopError("HEADLESS_FAILED", self._owner.communicate()[1].strip())
        self._connection = Connection(found, json.loads(started)["socket"])
        self.tools: Tools = _Tools(self._connection)
        """Every tool as a method. An action gives its result whatever its outcome."""

    def launch(
        self,
        command: Sequence[str | os.PathLike[str]],
        *,
        env: Mapping[str, str] | None = None,
        cwd: str | os.PathLike[str] = ".",
        timeout_ms: int = LONGEST_LAUNCH_MS,
    ) -> Window:
        """Runs a program with its arguments, through no shell, and gives its first window."""
        __tracebackhide__ = True
        if isinstance(command, str) or not command:
            raise TypeError('The command is a list of words, as in ["npm", "start"].')
        (program, *args), folder = [os.fspath(word) for word in command], os.path.abspath(cwd)
        application: LaunchArgumentsApplication = (
            {"path": os.path.join(folder, program)} if "/" in program else {"name": program}
        )
        variables = {"PATH": os.environ.get("PATH", os.defpath), **(env or {})}
        result = self.tools.launch(
            application=application, args=args, env=variables, cwd=folder, timeout_ms=timeout_ms
        )
        if "next" in result and "error" not in result["action"]:
            return self.window(str(result["next"]["window_id"]))
        closed: Fault = {"code": "WINDOW_NOT_FOUND", "message": "Its window closed.", "hint": ""}
        fault = result["action"].get("error", closed)
        raise step_error(f"launch {program}", fault, result.get("app_exit"))

    def window(self, on: str) -> Window:
        """The window with that title or id, or that app's. Each step waits briefly for it."""
        return Window(self.steps, on)

    def steps(self, *steps: Step) -> StepsReply:
        """Runs steps in order. It raises at the first that fails, and if an app fails meanwhile."""
        __tracebackhide__ = True
        result = self.tools.steps(steps=steps)
        index, end = result.get("stopped_at", len(steps) - 1), result.get("app_exit")
        step, reports = steps[index], result.get("steps", [])[index:]
        fault = reports[0].get("error") if reports else result["action"].get("error")
        if end and not fault and _is_failure(end, steps):
            fault = {"code": "APP_NOT_FOUND", "message": "The app has failed.", "hint": ""}
        if not fault:
            return result
        look = {"on": result.get("window_id"), "screenshot": False}
        outline = self._connection.call("inspect", look, "outline")[1:] if look["on"] else []
        what = "fill_password" if step["tool"] == "fill_password" else repr(step)
        raise step_error(what, fault, end, "".join(outline))

    def output(self, on: str | None = None) -> str:
        """What the latest launched program has printed, or the one with that window or name."""
        result = self.tools.read(output=True, on=on) if on else self.tools.read(output=True)
        return result.get("output", "")

    def stop(self) -> None:
        """Ends the desktop with all that runs on it."""
        if self._owner.returncode is None:
            self._connection.close()
            self._owner.communicate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self.stop()
