"""Prints the licence files of every crate in the given packages.

Usage: notices.py [--target=TRIPLE] PACKAGE...
"""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

Json = dict[str, Any]

NOTICE_NAME = re.compile(
    r"((un)?licen[cs]e|copying|copyright|notice)(?!.*\.rs$)", flags=re.IGNORECASE
)
NOT_COMPILED = {"benches", "examples", "tests"}
RULE = "=" * 80
# The licence of jpeg-encoder asks for the last sentence.
PREFACE = """\
Desktop Tools is built from the Rust standard library (MIT OR Apache-2.0, copyright The Rust
Project Contributors) and the crates below. Their licence files follow, each distinct text once.

This software is based in part on the work of the Independent JPEG Group.
"""


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], encoding="utf-8")


def title(crate: Json) -> str:
    return f"{crate['name']} {crate['version']}"


def dependencies(packages: list[str], target: str) -> list[Json]:
    """`metadata` knows where the crates are, but only `tree` knows which these packages use."""
    chosen = [f"--package={package}" for package in packages]
    tree = cargo("tree", "--edges=normal", "--prefix=none", f"--target={target}", *chosen)
    used = set(re.findall(r"^(\S+) v(\S+)", tree, flags=re.MULTILINE))
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    others = (it for it in metadata["packages"] if it["id"] not in metadata["workspace_members"])
    return sorted((it for it in others if (it["name"], it["version"]) in used), key=title)


def mit_terms() -> str:
    ours = (Path(__file__).parent.parent / "LICENSE").read_text(encoding="utf-8")
    return ours[ours.index("Permission is hereby granted") :].strip("\n")


def notices(crate: Json) -> set[str]:
    root = Path(crate["manifest_path"]).parent
    texts = {
        path.read_text(encoding="utf-8", errors="replace").strip("\n")
        for path in root.rglob("*")
        if path.is_file()
        and path.relative_to(root).parts[0] not in NOT_COMPILED
        and any(NOTICE_NAME.match(part) for part in path.relative_to(root).parts)
    }
    # That licence is complete without a line that names the holder, and other crates bring its text.
    if not texts and "Apache-2.0" in crate["license"].split(" OR "):
        return {"Used under the Apache License, Version 2.0, whose text is in this file."}
    # The objc2 crates are published without their licence file.
    if not texts and crate["license"] == "MIT":
        holders = ", ".join(crate["authors"]) or f"The authors of {crate['repository']}"
        return {f"MIT License\n\nCopyright (c) {holders}\n\n{mit_terms()}"}
    return texts or sys.exit(f"{title(crate)} has no licence file in {root}.")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--target", default="host-tuple")
    parser.add_argument("packages", nargs="+")
    arguments = parser.parse_args()
    crates = dependencies(arguments.packages, arguments.target)
    users: dict[str, list[str]] = defaultdict(list)
    for crate in crates:
        for text in sorted(notices(crate)):
            users[text].append(title(crate))
    parts = [PREFACE, *(f"{title(crate)}: {crate['license']}" for crate in crates)]
    for text, names in users.items():
        parts += ["", RULE, *names, RULE, text]
    sys.stdout.buffer.write("\n".join([*parts, ""]).encode())


if __name__ == "__main__":
    main()
