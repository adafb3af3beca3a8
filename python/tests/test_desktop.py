"""The package against a real app, whose own log is the judge."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from desktop_tools import Desktop, DesktopError, StepError

APP = Path(__file__).parents[2] / "crates/testkit/fixtures/login.py"


@pytest.fixture
def app(desktop, tmp_path):
    return desktop.launch(["/usr/bin/python3", APP, "log"], cwd=tmp_path, env={"MODE": "test"})


@pytest.fixture
def logged(tmp_path):
    def values(name):
        events = map(json.loads, (tmp_path / "log").read_text().splitlines())
        return [event[name] for event in events if name in event]

    return values


def test_acts_by_name(desktop, app, logged):
    app.type("Name", "Zoë")
    app.step({"tool": "fill_password", "element": "Password", "text": "hunter2"})
    app.click("Sign in")
    app.expect_value("Name", "Zoë")
    app.click("Remove", within="Pears")
    app.click("Reset")
    app.answer("Yes")
    wanted = [["test"], ["Zoë"], ["Pears"], [True]]
    assert [logged(name) for name in ("mode", "signed_in", "removed", "reset")] == wanted
    assert [window["title"] for window in desktop.tools.windows()["windows"]] == ["Login"]


def test_a_failure_has_its_cause_and_the_outline(desktop, app, logged):
    with pytest.raises(StepError, match='button "Sign in"') as refused:
        app.click("Remove")
    with pytest.raises(StepError) as unmet:
        app.expect_text("Never", timeout_ms=100)
    assert [refused.value.code, unmet.value.code] == ["ELEMENT_AMBIGUOUS", "CONDITION_NOT_MET"]
    assert logged("removed") == []
    with pytest.raises(StepError, match=r"SIGSEGV(.|\n)*about to crash"):
        app.click("Crash")
    with pytest.raises(StepError, match="no such type"):
        desktop.launch(["sh", "-c", "echo no such type; exit 1"])


def test_a_desktop_that_cannot_start_says_why():
    with pytest.raises(DesktopError, match="1280x800"):
        Desktop(size="huge")


def test_a_desktop_ends_with_a_killed_process():
    script = "import desktop_tools; print((it := desktop_tools.Desktop()).name, flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        name = process.stdout.readline().strip()

        def is_listed():
            return name in subprocess.check_output(["desktop-tools", "headless", "list"], text=True)

        assert name and is_listed()
        process.kill()
    give_up = time.monotonic() + 60
    while is_listed():
        assert time.monotonic() < give_up
