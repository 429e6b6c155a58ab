"""Files as people really save them give the cards that a clean one does."""

import csv
import unicodedata

import pytest
from openpyxl.styles import Font

from simlab.cards.load import load_cards
from tests.cards.toy import HEADER, MEANING, SPELLS, TOY, as_csv, rewrite_sheet, save_book, save_csv, spells, warnings

CLEAN = [HEADER, *SPELLS]


def each_cell(change):
    return lambda rows: [rows[0], *([change(cell) for cell in row] for row in rows[1:])]


LAYOUTS = {
    "clean": lambda rows: rows,
    "header in capitals": lambda rows: [[f" {name.upper().replace('_', ' ')} " for name in rows[0]], *rows[1:]],
    "stray spaces": each_cell(lambda cell: f" {cell}\u00a0".replace(" ", "  ")),
    "invisible marks": each_cell(lambda cell: f"\u200b{cell}"),
    "accents apart": each_cell(lambda cell: unicodedata.normalize("NFD", str(cell))),
    "decimals": each_cell(lambda cell: f"{cell}.0" if isinstance(cell, int) else cell),
    "decimal commas": each_cell(lambda cell: f"{cell},00" if isinstance(cell, int) else cell),
    "typographic minus": each_cell(lambda cell: str(cell).replace("-", "\u2212") if isinstance(cell, int) else cell),
    "booleans": each_cell(lambda cell: {"yes": True, "no": False}.get(cell, cell)),
    "columns reversed": lambda rows: [row[::-1] for row in rows],
    "columns added": lambda rows: [["Art", *rows[0], "notes"], *(["a.png", *row, 'x; "y",\nz'] for row in rows[1:])],
    "title": lambda rows: [["My cards; draft 3, final"], [], *rows],
    "empty rows": lambda rows: [[], *(line for row in rows for line in (row, [""] * len(row), [" "]))],
    "empty columns": lambda rows: [["", *row, ""] for row in rows],
    "header repeated": lambda rows: [*rows[:2], rows[0], *rows[2:]],
}
SAVES = {
    "semicolons": ({"delimiter": ";"}, "utf-8-sig"),
    "tabs in UTF-16": ({"delimiter": "\t", "lineterminator": "\r\n"}, "utf-16"),
    "Windows": ({"lineterminator": "\r\n"}, "cp1252"),
    "old Mac, all quoted": ({"lineterminator": "\r", "quoting": csv.QUOTE_ALL}, "utf-8"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_changes_nothing(tmp_path, layout):
    rows = LAYOUTS[layout](CLEAN)
    assert spells(save_book(tmp_path / "a.xlsx", {" SPELLS ": rows})) == MEANING
    for separator in ",;\t":
        assert spells(save_csv(tmp_path, as_csv(rows, delimiter=separator))) == MEANING


@pytest.mark.parametrize("save", SAVES)
def test_a_way_of_saving_changes_nothing(tmp_path, save):
    dialect, encoding = SAVES[save]
    assert spells(save_csv(tmp_path, as_csv(CLEAN, **dialect), encoding=encoding)) == MEANING


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\n" + as_csv(CLEAN, delimiter=";"),
        f"```csv\n{as_csv(CLEAN)}```\n",
        as_csv(CLEAN, quoting=csv.QUOTE_ALL).replace(",", " , "),
    ],
    ids=["a line for Excel", "a code fence", "spaces round quotes"],
)
def test_what_comes_with_pasted_or_typed_text_changes_nothing(tmp_path, text):
    assert spells(save_csv(tmp_path, text)) == MEANING


@pytest.mark.parametrize("name", ["Spells.CSV", " spells .tsv", "spells.csv.txt", "My game - spells.csv", "mine.csv"])
def test_a_table_is_found_by_its_name_or_its_columns(tmp_path, name):
    assert spells(save_csv(tmp_path, name=name)) == spells(tmp_path) == MEANING


def test_a_new_workbooks_only_table_needs_no_name(tmp_path):
    path = save_book(tmp_path / "a.xlsx", {"Ideas": [["More dragons"]], "Sheet1": CLEAN})
    assert spells(path) == MEANING
    assert "'Sheet1' is read as the table spells" in warnings(path)


def test_options_and_flags_take_any_spelling(tmp_path):
    rows = [HEADER, ["Éclair", "3e0", "HOT", "WAHR", "fire", "\uff12"], ["NA", -1, "very-cold", "", "fire water", ""]]
    assert spells(save_csv(tmp_path, rows)) == MEANING[:2]


def test_a_line_break_is_a_comma_in_a_list_and_a_space_elsewhere(tmp_path):
    rows = [["name", "cost", "symbols"], ["Big\r\nwave", 1, "fire\nwater, \n\nfire"]]
    for path in (save_csv(tmp_path, rows), save_book(tmp_path / "a.xlsx", {"spells": rows})):
        assert [(spell["name"], spell["symbols"]) for spell in spells(path)] == [("Big wave", "fire, water, fire")]


def test_a_formula_gives_its_saved_result(tmp_path):
    path = save_book(tmp_path / "a.xlsx", {"spells": [HEADER, *SPELLS[:2], ["None", "=3*4", "cold", "no", "=T(1)", 4]]})
    rewrite_sheet(path, "<f>3*4</f><v />", "<f>3*4</f><v>12.000000000000002</v>")
    rewrite_sheet(path, '<c r="E4">', '<c r="E4" t="str">')
    assert spells(path) == MEANING


def test_a_number_in_a_text_column_reads_as_it_shows(tmp_path):
    def as_percentage(sheet):
        sheet["A3"].number_format = "0%"

    path = save_book(tmp_path / "a.xlsx", {"spells": [HEADER, [1914.0, 1], [0.07, 1], [True, 1]]}, as_percentage)
    assert [spell["name"] for spell in spells(path)] == ["1914", "7%", "TRUE"]


def test_a_cell_merged_downwards_belongs_to_each_row(tmp_path):
    path = save_book(tmp_path / "a.xlsx", edit=lambda sheet: sheet.merge_cells("F2:F4"))
    assert [spell["copies"] for spell in spells(path)] == [2, 2, 2]


def test_a_card_that_is_two_rows_tall_is_one_card(tmp_path):
    def merge(sheet):
        for column in "ABCDEF":
            sheet.merge_cells(f"{column}4:{column}5")
        sheet["G5"] = "a note"

    assert spells(save_book(tmp_path / "a.xlsx", edit=merge)) == MEANING


def test_tick_boxes_below_the_cards_are_no_cards(tmp_path):
    assert spells(save_book(tmp_path / "a.xlsx", {"spells": CLEAN + [["", "", "", False]] * 50})) == MEANING


def test_hidden_and_struck_cards_are_played_with_a_warning(tmp_path):
    def hide(sheet):
        sheet.row_dimensions[3].hidden = True
        sheet["A4"].font = Font(strike=True)

    path = save_book(tmp_path / "a.xlsx", edit=hide)
    assert spells(path) == MEANING
    assert "row 3: Cards that are hidden are played" in warnings(path)
    assert "row 4: Cards that are struck out are played" in warnings(path)


def test_whatever_is_not_read_gets_a_notice(tmp_path, capsys):
    rows = [["Draft"], ["name", "cost", "art", ""], ["Café", 1, "a.png", "x"], ["", "", "to do", ""]]
    save_csv(tmp_path, rows, encoding="cp1252")
    save_csv(tmp_path, "who,when\n", "testers.csv")
    for name in ("art.png", "~$spells.csv", ".~lock.spells.csv#", "._spells.csv"):
        (tmp_path / name).write_bytes(b"\0")
    load_cards(TOY, tmp_path)
    out, err = capsys.readouterr()
    for expected in (
        "no table has such a name: 'testers.csv', 'art.png'.",
        "row 1: What is above the header is not read",
        "doesn't read: 'art'",
        "gets for them: element (hot), rare (no), symbols (empty), copies (1)",
        "no name, which simlab doesn't read: D",
        "row 4: Not read",
        "Windows-1252, which gives 'Café'",
    ):
        assert expected in err
    assert not out


def test_an_empty_count_gets_a_notice(tmp_path):
    path = save_csv(tmp_path, "name,cost,copies\nA,1,4\nB,1,")
    assert "row 3: The cell under copies is empty, and counts as 1." in warnings(path)


def test_a_clean_file_gets_no_notice(tmp_path):
    assert warnings(save_csv(tmp_path)) == warnings(save_book(tmp_path / "a.xlsx")) == ""
