"""The pytest fixture `desktop`. Each test has its own, so tests can run side by side."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path

import pytest

from .desktop import Desktop


def pytest_addoption(parser: pytest.Parser) -> None:
    meaning = "record each test's desktop in a folder below this one"
    parser.addoption("--desktop-traces", metavar="FOLDER", type=Path, help=meaning)


@pytest.fixture
def desktop(request: pytest.FixtureRequest) -> Iterator[Desktop]:
    """A private desktop that ends with the test."""
    traces: Path | None = request.config.getoption("desktop_traces")
    name = re.sub(r"\W+", "-", request.node.name, flags=re.ASCII)[:80].strip("-")
    # Tests in two files may have one name.
    digest = hashlib.sha256(request.node.nodeid.encode()).hexdigest()[:6]
    start = request.config.invocation_params.dir
    with Desktop(trace=traces and start / traces / f"{name}-{digest}") as started:
        yield started
