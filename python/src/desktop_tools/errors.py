"""What the package raises."""

from .tools import AppExit, Fault


class DesktopError(Exception):
    """A desktop that does not start, a read that failed, or a call that got no result."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code
        self.message = message

    def __str__(self) -> str:
        return f"{self.code}: {self.message}"


class StepError(AssertionError):
    """A step that was refused, whose outcome is unknown, or whose check was not met."""

    def __init__(self, message: str, code: str) -> None:
        super().__init__(message, code)
        self.message = message
        self.code = code

    def __str__(self) -> str:
        return self.message


def step_error(what: str, fault: Fault, end: AppExit | None, outline: str = "") -> StepError:
    lines = [f"{what} failed. {fault['code']}: {fault['message']}"]
    if end:
        lines += [end["message"], end.get("output", "")]
    return StepError("\n".join(line for line in [*lines, outline] if line), fault["code"])
