"""Tables as spreadsheets save them."""

import pytest

from govbench.documents.csv import NoHeaderError, parse_table
from govbench.errors import GovbenchError

ROW = {"id": "a", "closed_by": "x"}


def rows(text):
    return list(parse_table(text, "t.csv", {"id", "closed_by"}, is_row=lambda cells: cells["id"] == "a"))


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("id,closed_by\na,x\n", 2),
        ("id;closed_by\r\na;x\r\n", 2),
        ("id\tclosed_by\na\tx", 2),
        ("id|closed_by\na|x", 2),
        ('"ID","Closed By"\n"a","x"', 2),
        ("id, closed-by\na, x", 2),
        ("Our cases\n\nid,closed_by\na,x", 4),
        ("id,closed_by,,\n\n,,,\na,x,,\n", 4),
    ],
)
def test_however_it_was_saved_the_row_is_the_same(text, line):
    assert rows(text) == [(line, ROW)]


def test_a_cell_of_several_lines_moves_the_later_rows_lines():
    assert rows('id,closed_by\nb,"x,\ny"\na,x') == [(2, {"id": "b", "closed_by": "x,\ny"}), (4, ROW)]


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("id,ID\na,b", "t.csv:1: two columns are called 'id'"),
        ("a,x\nid,closed_by", "t.csv:1: this looks like a row, but the header is on line 2"),
        ("id,closed_by\na,x\nb,y,z", "t.csv:3: the row has 3 cells, and the header 2"),
        ('id,closed_by\na,"x\nb,y', "t.csv:2: not valid CSV"),
    ],
)
def test_a_table_that_would_lose_a_cell_is_refused_at_its_line(text, start):
    with pytest.raises(GovbenchError) as raised:
        rows(text)
    assert str(raised.value).startswith(start)


def test_a_table_without_a_known_column_tells_what_it_has():
    with pytest.raises(NoHeaderError) as raised:
        rows("name; cause\na; x")
    assert raised.value.first_cells == ["name", "cause"]
