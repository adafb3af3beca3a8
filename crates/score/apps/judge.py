"""`judge.py JOB` exits with 0 once the app's own files show the job as done."""

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image

HOME = Path.home()
# An app may write its file a while after it has taken the command.
PATIENCE = 20
MAIL = ".thunderbird-profile/Mail/Local Folders"


def read(name: str) -> str:
    return (HOME / name).read_text(errors="replace")


def has(name: str, *patterns: str) -> bool:
    return all(re.search(pattern, read(name), re.DOTALL | re.MULTILINE) for pattern in patterns)


def elements(name: str, tag: str) -> list[ElementTree.Element]:
    """The elements with that tag in a document's body, or anywhere in a drawing."""
    root = ElementTree.parse(HOME / name).getroot()
    return root.findall(f"{{*}}body//{{*}}{tag}") or root.findall(f"./{{*}}{tag}")


def attribute(element: ElementTree.Element, name: str) -> str:
    return next((v for k, v in element.items() if k.rpartition("}")[2] == name), "")


def texts(name: str, tag: str = "p") -> list[str]:
    return ["".join(it.itertext()).strip() for it in elements(name, tag)]


def styled(name: str, tag: str, setting: str) -> list[str]:
    """The texts of the elements whose own style has that setting."""
    styles = ElementTree.parse(HOME / name).findall("{*}automatic-styles/*")
    fitting = [attribute(it, "name") for it in styles if setting in str(ElementTree.tostring(it))]
    found = (it for it in elements(name, tag) if attribute(it, "style-name") in fitting)
    return ["".join(it.itertext()).strip() for it in found]


def names(name: str, tag: str) -> list[str]:
    return [attribute(it, "name") for it in elements(name, tag)]


def is_untouched(name: str) -> bool:
    return "office:meta" not in read(name)


def picture(name: str) -> Image.Image:
    return Image.open(HOME / name)


def ordered(**fields: str) -> bool:
    blank = {"shelf": "Shelf 1"}
    return bool(json.loads(read("order.json")) == blank | fields)


def papers() -> list[str]:
    return sorted(str(it.relative_to(HOME / "Papers")) for it in (HOME / "Papers").rglob("*"))


def pages(name: str) -> int:
    return len(re.findall(r"/Type\s*/Page\b", read(name)))


JOBS: dict[str, Callable[[], bool]] = {
    "calc-sum": lambda: texts("stock.fods")[-2:] == ["Sum", "15"] and has("stock.fods", "=SUM"),
    "calc-bold-in-second-document": lambda: (
        styled("stock.fods", "table-cell", 'font-weight="bold"') == ["Fruit", "Crates"]
        and is_untouched("other.fods")
    ),
    "calc-background-colour": lambda: styled("stock.fods", "table-cell", "#ff0000") == ["Pears"],
    "calc-add-sheet": lambda: names("stock.fods", "table") == ["Stock", "Orders"],
    "calc-sort": lambda: texts("stock.fods")[2:] == ["Apples", "9", "Cherries", "2", "Pears", "4"],
    "calc-export-pdf": lambda: pages("stock.pdf") == 1,
    "writer-append-in-second-document": lambda: (
        texts("letter.fodt")[3:] == ["Grüße aus Köln"] and is_untouched("other.fodt")
    ),
    "writer-replace": lambda: " ".join(texts("letter.fodt")).count("The library ") == 2,
    "writer-heading": lambda: texts("letter.fodt", "h") == ["Opening hours"],
    "writer-table": lambda: (
        [len(it) for it in elements("letter.fodt", "table-row")] == [4, 4, 4]
    ),
    "writer-font-size": lambda: len(styled("letter.fodt", "p", 'font-size="18pt"')) == 3,
    "impress-new-slide": lambda: len(names("talk.fodp", "page")) == 4,
    "impress-delete-slide": lambda: names("talk.fodp", "page") == ["Start", "End"],
    "impress-rename-slide": lambda: names("talk.fodp", "page") == ["Welcome", "Middle", "End"],
    "impress-insert-picture": lambda: len(elements("talk.fodp", "image")) == 1,
    "gimp-flip": lambda: picture("photo.png").convert("RGB").getpixel((0, 0)) == (0, 0, 255),
    "gimp-scale": lambda: picture("photo.png").size == (100, 50),
    "gimp-grey-in-second-document": lambda: (
        (picture("photo.png").mode, picture("other.png").mode) == ("L", "RGB")
    ),
    "gimp-export-jpeg": lambda: picture("photo.jpg").format == "JPEG",
    "inkscape-group": lambda: [len(it) for it in elements("drawing.svg", "g")] == [2],
    "inkscape-object-to-path": lambda: len(elements("drawing.svg", "path")) == 2,
    "inkscape-add-layer": lambda: has("drawing.svg", 'inkscape:label="Notes"'),
    "inkscape-save-copy": lambda: has("copy.svg", 'id="box"', "inkscape:version"),
    "thunderbird-draft": lambda: has(f"{MAIL}/Drafts", "^Subject: Minutes$"),
    "thunderbird-new-folder": lambda: (HOME / MAIL / "Receipts").exists(),
    "thunderbird-font-size": lambda: has(".thunderbird-profile/prefs.js", r'variable\.x-western", 20'),
    "thunderbird-mark-read-delay": lambda: has(".thunderbird-profile/prefs.js", r'delay\.interval", 9'),
    "vlc-preference": lambda: has(".config/vlc/vlcrc", "^one-instance=1"),
    "vlc-drop-down": lambda: has(".config/vlc/vlcrc", "^qt-continue=2"),
    "vlc-playlist-in-running-app": lambda: has("list.xspf", r"song\.wav"),
    "thunar-rename": lambda: papers() == ["Done", "final.txt", "old.txt"],
    "thunar-new-folder": lambda: papers() == ["Done", "Tax 2031", "draft.txt", "old.txt"],
    "thunar-move": lambda: papers() == ["Done", "Done/old.txt", "draft.txt"],
    "evince-save-copy": lambda: pages("copy.pdf") == 5,
    "evince-print-page": lambda: has("manual.ps", "^%%Pages: 1$"),
    "gnumeric-sum": lambda: has("sum.csv", "^,15$"),
    "geany-lower-case": lambda: read("Papers/draft.txt").strip() == "draft",
    "text-editor-replace": lambda: read("Papers/draft.txt").strip() == "Final",
    "keepassxc-setting": lambda: has(".config/keepassxc/keepassxc.ini", "^MinimizeOnStartup=true"),
    "audacity-export": lambda: (HOME / "copy.wav").stat().st_size > 1 << 20,
}
for browser in ("chromium", "firefox"):
    JOBS[f"{browser}-long-select"] = lambda: ordered(customer="Zoë", shelf="Shelf 250", count="7")
    JOBS[f"{browser}-data-list"] = lambda: ordered(town="Linz")
    JOBS[f"{browser}-styled-controls"] = lambda: ordered(gift="on", fast="on", large="on", box="small")


def main(job: str) -> int:
    deadline, why = time.monotonic() + PATIENCE, "The files hold something else."
    while time.monotonic() < deadline:
        try:
            if JOBS[job]():
                return 0
        except (OSError, ValueError, ElementTree.ParseError) as error:
            why = str(error)
        time.sleep(0.1)
    print(f"{job}: {why}")
    return 1


sys.exit(main(sys.argv[1]))
