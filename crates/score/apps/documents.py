"""The files that the jobs start from."""

import wave
from pathlib import Path

import cairo
from PIL import Image
from settings import write

SPACES = " ".join(
    f'xmlns:{short}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for short, name in [
        ("office", "office"),
        ("table", "table"),
        ("text", "text"),
        ("draw", "drawing"),
        ("svg", "svg-compatible"),
        ("presentation", "presentation"),
    ]
)
FRUIT: list[list[str | int]] = [["Fruit", "Crates"], ["Pears", 4], ["Apples", 9], ["Cherries", 2]]
LETTER = ["Opening hours", "The shop opens on Monday.", "The shop closes on Friday."]
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100">
<rect id="box" x="10" y="10" width="80" height="50" fill="#0000ff"/>
<circle id="dot" cx="150" cy="50" r="30" fill="#00ff00"/></svg>"""


def write_office(name: str, kind: str, body: str) -> None:
    """Writes a flat OpenDocument file, which is plain XML."""
    write(
        name,
        f'<?xml version="1.0"?><office:document {SPACES} office:version="1.3" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>",
    )


def cell(value: str | int) -> str:
    kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
    return f'<table:table-cell office:value-type="{kind}"><text:p>{value}</text:p></table:table-cell>'


def sheet(rows: list[list[str | int]]) -> str:
    lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    return f'<table:table table:name="Stock">{"".join(lines)}</table:table>'


def slide(title: str) -> str:
    place = 'svg:x="2cm" svg:y="2cm" svg:width="20cm" svg:height="3cm"'
    return (
        f'<draw:page draw:name="{title}"><draw:frame presentation:class="title" {place}>'
        f"<draw:text-box><text:p>{title}</text:p></draw:text-box></draw:frame></draw:page>"
    )


def write_pdf(path: Path, pages: int) -> None:
    with cairo.PDFSurface(str(path), 400, 300) as surface:
        pen = cairo.Context(surface)
        for number in range(1, pages + 1):
            pen.move_to(40, 60)
            pen.show_text(f"Chapter {number}")
            pen.show_page()


def write_silence(path: Path) -> None:
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(b"\x80" * 8000 * 300)


def write_all() -> None:
    home = Path.home()
    write_office("stock.fods", "spreadsheet", sheet(FRUIT))
    write_office("other.fods", "spreadsheet", sheet([["Leave this"]]))
    write_office("letter.fodt", "text", "".join(f"<text:p>{it}</text:p>" for it in LETTER))
    write_office("other.fodt", "text", "<text:p>Leave this</text:p>")
    write_office("talk.fodp", "presentation", "".join(map(slide, ["Start", "Middle", "End"])))
    write("stock.csv", "".join(f"{name},{count}\n" for name, count in FRUIT))
    write("drawing.svg", DRAWING)
    photo = Image.new("RGB", (200, 100), "red")
    photo.paste("blue", (100, 0, 200, 100))
    photo.save(home / "photo.png")
    Image.new("RGB", (50, 50), "white").save(home / "other.png")
    write_pdf(home / "manual.pdf", 5)
    write_silence(home / "song.wav")
    write_silence(home / "other.wav")
    write("Papers/draft.txt", "Draft")
    write("Papers/old.txt", "Old")
    (home / "Papers/Done").mkdir()
