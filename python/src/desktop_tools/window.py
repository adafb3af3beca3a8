"""A window, whose methods raise `StepError` unless the step is completed."""

from collections.abc import Callable
from typing import cast

from .tools import Step, StepsReply

__tracebackhide__ = True


class Window:
    def __init__(self, run: Callable[[Step], StepsReply], on: str) -> None:
        self._run = run
        self.on = on

    def step(self, step: Step) -> StepsReply:
        """Runs any tool as a step in this window."""
        return self._run(cast(Step, {"on": self.on, **step}))

    def _step(self, tool: str, **arguments: object) -> None:
        given = {name: value for name, value in arguments.items() if value is not None}
        self.step(cast(Step, {"tool": tool, **given}))

    def click(self, element: str, *, within: str | None = None, nth: int | None = None) -> None:
        self._step("click", element=element, within=within, nth=nth)

    def type(
        self, element: str, text: str, *, within: str | None = None, submit: bool | None = None
    ) -> None:
        """Replaces a field's text. `submit` presses Enter in it afterwards."""
        self._step("type", element=element, text=text, within=within, submit=submit)

    def set_value(
        self, element: str, value: str | float | bool, *, within: str | None = None
    ) -> None:
        self._step("set_value", element=element, value=value, within=within)

    def key(self, key: str) -> None:
        """Presses a key or a shortcut, such as `ctrl+s`."""
        self._step("key", key=key)

    def menu(self, *path: str) -> None:
        self._step("menu", path=path)

    def answer(self, button: str, *, path: str | None = None) -> None:
        """Answers this dialog, or the one that this window has open."""
        self._step("dialog_answer", button=button, path=path)

    def expect_text(self, text: str, *, timeout_ms: int | None = None) -> None:
        """Waits until the window shows this text somewhere."""
        self._step("wait", until="text_contains", text=text, timeout_ms=timeout_ms)

    def expect_value(self, element: str, text: str, *, timeout_ms: int | None = None) -> None:
        """Waits until the control holds exactly this text."""
        self._step("wait", until="text_equals", element=element, text=text, timeout_ms=timeout_ms)
