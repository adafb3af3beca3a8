"""Stands in for Apple's SDK in scripts/link-macos.

Usage: macos_stubs.py extract WHEEL FILE | write LIBSYSTEM FOLDER | report BINARY...
"""

import json
import re
import struct
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

FRAMEWORK = r'link\(name = "(\w+)", kind = "framework"\)'
# objc2 writes its blocks with the macros `extern_c!` and `extern_c_unwind!`.
EXTERN_BLOCK = r'^( *)(?:(?:unsafe )?extern "C(?:-unwind)?"|extern_c\w*!) \{\n(.*?)^\1\}'
DECLARATION = r"\b(?:fn|static(?: mut)?) (\w+)"
LIBRARIES = {"objc": "libobjc.A.dylib", "iconv": "libiconv.2.dylib"}
# The values of Mach-O's header and load commands.
MAGIC, ARM64, SYMTAB, LOAD_DYLIB, ID_DYLIB = 0xFEEDFACF, 0x0100000C, 0x2, 0xC, 0xD
INSTALL_NAME = "@rpath/libdesktop_tools.dylib"


def extract(wheel: str, file: str) -> None:
    with zipfile.ZipFile(wheel) as archive:
        Path(file).write_bytes(archive.read("ziglang/lib/libc/darwin/libSystem.tbd"))


def declared(source: str) -> set[str]:
    blocks = re.findall(EXTERN_BLOCK, source, flags=re.MULTILINE | re.DOTALL)
    return {name for _, block in blocks for name in re.findall(DECLARATION, block)}


def declarations() -> dict[str, set[str]]:
    """The symbols that the crates declare, by the framework or library that they name."""
    command = ["cargo", "metadata", "--locked", "--format-version=1"]
    metadata = json.loads(
        subprocess.check_output([*command, "--filter-platform=aarch64-apple-darwin"])
    )
    symbols: dict[str, set[str]] = defaultdict(set)
    for crate in metadata["packages"]:
        files = (Path(crate["manifest_path"]).parent / "src").rglob("*.rs")
        sources = [file.read_text(encoding="utf-8", errors="replace") for file in files]
        # A crate of bindings names its framework once. Ours name it in the file that needs it.
        is_ours = crate["id"] in metadata["workspace_members"]
        for source in sources if is_ours else ["\n".join(sources)]:
            names = {"objc"} if crate["name"] == "objc2" else set(re.findall(FRAMEWORK, source))
            for name in names:
                symbols[name] |= declared(source)
    return symbols


def stub(install_name: str, symbols: set[str]) -> str:
    listed = ", ".join(f"_{name}" for name in sorted(symbols))
    return (
        "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-macos ]\n"
        f"install-name: '{install_name}'\n"
        f"exports:\n  - targets: [ arm64-macos ]\n    symbols: [ {listed} ]\n...\n"
    )


def write(libsystem: str, folder: str) -> None:
    real = Path(libsystem).read_text(encoding="utf-8")
    # What libSystem has must be found there, whoever else declares it.
    in_libsystem = set(re.findall(r"\b_(\w+)", real))
    stubs = {f"usr/lib/lib{name}.tbd": real for name in ("System", "c", "m")}
    for name, symbols in ({"iconv": set[str]()} | declarations()).items():
        if name in LIBRARIES:
            path, install_name = f"usr/lib/lib{name}", f"/usr/lib/{LIBRARIES[name]}"
        else:
            path = f"System/Library/Frameworks/{name}.framework/{name}"
            install_name = f"/{path}"
        stubs[f"{path}.tbd"] = stub(install_name, symbols - in_libsystem)
    for path, text in stubs.items():
        Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, path).write_text(text, encoding="utf-8")


def imports(binary: Path) -> dict[str, list[str]]:
    """The symbols that a binary takes from each library. Exits if it is not what a Mac needs."""
    data = binary.read_bytes()

    def text(at: int) -> str:
        return data[at : data.index(0, at)].decode()

    magic, processor, _, _, count = struct.unpack_from("<5I", data)
    if (magic, processor) != (MAGIC, ARM64):
        sys.exit(f"{binary} is no Mach-O file for arm64.")
    at, libraries, table = 32, [], (0, 0, 0)
    for _ in range(count):
        kind, size, first = struct.unpack_from("<3I", data, at)
        if kind == LOAD_DYLIB:
            libraries.append(Path(text(at + first)).name)
        elif kind == ID_DYLIB and text(at + first) != INSTALL_NAME:
            sys.exit(f"{binary} has the install name {text(at + first)}.")
        elif kind == SYMTAB:
            table = struct.unpack_from("<3I", data, at + 8)
        at += size
    start, length, strings = table
    if strings % 8 and binary.suffix == ".dylib":
        sys.exit(f"{binary} has a misaligned string table, which macOS 27 does not load.")
    found = defaultdict(list)
    for name, kind, _, flags, _ in struct.iter_unpack("<IBBHQ", data[start : start + 16 * length]):
        # An undefined external symbol has its library's number in the high byte.
        if kind == 1:
            found[libraries[(flags >> 8) - 1]].append(text(strings + name))
    return found


def report(*binaries: str) -> None:
    for binary in map(Path, binaries):
        found = dict(sorted(imports(binary).items()))
        listing = binary.with_name(f"{binary.name}.imports")
        listing.write_text("".join(f"{it} {name}\n" for it in found for name in sorted(found[it])))
        checked = len(found.pop("libSystem.B.dylib"))
        others = ", ".join(f"{name} {len(symbols)}" for name, symbols in found.items())
        print(f"{binary.name} links. Its imports are listed in {listing}.")
        print(f"  Checked against Apple's list: libSystem {checked}")
        print(f"  Only declared by a crate: {others}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["extract", wheel, file]:
            extract(wheel, file)
        case ["write", libsystem, folder]:
            write(libsystem, folder)
        case ["report", *binaries]:
            report(*binaries)
        case _:
            sys.exit(__doc__)
