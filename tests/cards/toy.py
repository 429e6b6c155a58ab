"""A small game's cards, with one column of each kind, and ways to save them."""

import csv
import io
import zipfile
from pathlib import Path

import openpyxl

from simlab.cards.load import read_cards
from simlab.kit import CardSpec, Column, TableSpec, fold, nearest


def _build(tables, problems):
    symbols = [fold(row["name"]) for row in tables["symbols"]]
    for row in tables["spells"]:
        for word in row["symbols"].replace(",", " ").split():
            if fold(word) not in symbols:
                problems.add(row, "symbols", f"Unknown symbol '{word}'. Did you mean '{nearest(word, symbols)}'?")
    if not sum(row["copies"] for row in tables["spells"]):
        problems.add("spells", "copies", "There are no spells. Add one.")
    return [row["name"] for row in tables["spells"] for _ in range(row["copies"])]


TOY = CardSpec(
    tables=[
        TableSpec("symbols", "What spells need.", [Column("name", "The symbol.")], most_rows=8),
        TableSpec(
            "spells",
            "The deck.",
            [
                Column("name", "What the spell is called."),
                Column("cost", "What it costs.", numbers=(-5, 2000)),
                Column("element", "Its element.", options=("hot", "cold", "Very Cold"), default="hot"),
                Column("rare", "Whether it is rare.", flag=True, default=False),
                Column("symbols", "What it needs.", default="", listed=True),
                Column("copies", "How many there are.", numbers=(0, 99), default=1),
            ],
            most_rows=20,
            removable=True,
        ),
    ],
    folder=Path(__file__).parent / "data",
    sets={"standin": "Three spells.", "spare": "One spell."},
    build=_build,
    generate=lambda seed: {"spells": [{"name": f"Spell {seed}", "cost": seed % 7}]},
    glossary={"fire": "It burns."},
)

HEADER = ["name", "cost", "element", "rare", "symbols", "copies"]
SPELLS = [
    ["Éclair", 3, "hot", "yes", "fire", 2],
    ["NA", -1, "Very Cold", "no", "fire water", 1],
    ["None", 12, "cold", "no", "", 4],
]
MEANING = [dict(zip(HEADER, [*row[:3], row[3] == "yes", *row[4:]], strict=True)) for row in SPELLS]


def as_csv(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def save_csv(folder, content=None, name="spells.csv", encoding="utf-8"):
    """`content` is rows, or the file's text."""
    content = [HEADER, *SPELLS] if content is None else content
    (folder / name).write_bytes((content if isinstance(content, str) else as_csv(content)).encode(encoding))
    return folder / name


def save_book(path, sheets=None, edit=None):
    """`edit` is given the first sheet before it is saved."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets or {"spells": [HEADER, *SPELLS]}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([None if cell == "" else cell for cell in row])
    if edit:
        edit(book.worksheets[0])
    book.save(path)
    return path


def rewrite_sheet(path, old, new):
    """Edits the first sheet's XML, for what openpyxl won't write."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    assert old.encode() in parts[sheet]
    parts[sheet] = parts[sheet].replace(old.encode(), new.encode())
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return path


def spells(path):
    return [row.cells for row in read_cards(TOY, path).valid().tables["spells"]]


def problems(path):
    return "\n".join(read_cards(TOY, path).problems)


def warnings(path):
    return "\n".join(read_cards(TOY, path).warnings)
