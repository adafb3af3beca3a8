"""Test a desktop app: start a private desktop, launch the app, act by name, and assert."""

from .desktop import Desktop
from .errors import DesktopError, StepError
from .window import Window

__all__ = ["Desktop", "DesktopError", "StepError", "Window"]
