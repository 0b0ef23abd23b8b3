"""Files as text."""

import pytest

from govbench.documents.text import MAX_FILE_BYTES, read_blocks, read_text, refuse_conflict_markers
from govbench.errors import GovbenchError

READERS = [read_text, lambda path, name: list(read_blocks(path, name))]


def test_a_byte_order_mark_and_windows_line_ends_make_no_difference(tmp_path):
    (tmp_path / "f").write_bytes("\ufeffé\r\nb".encode())
    assert read_text(tmp_path / "f", "f") == "é\nb"
    assert read_text(tmp_path / "f", "f", keep_returns=True) == "é\r\nb"
    assert list(read_blocks(tmp_path / "f", "f")) == [(1, "é\nb")]


def test_blocks_hold_whole_lines_and_know_their_first(tmp_path):
    lines = [f"line {number}" for number in range(1, 20_001)]
    (tmp_path / "f").write_text("\n".join(lines) + "\n")
    blocks = list(read_blocks(tmp_path / "f", "f"))
    assert len(blocks) > 1
    assert [line for _, block in blocks for line in block.split("\n")] == lines
    assert all(block.startswith(f"line {number}\n") for number, block in blocks)


@pytest.mark.parametrize("read", READERS)
def test_a_file_that_is_absent_not_utf_8_or_too_large_is_named(tmp_path, read):
    path = tmp_path / "f"
    with pytest.raises(GovbenchError, match=r"^f: can't be read: No such file"):
        read(path, "f")
    path.write_bytes(b"a\n\xe9")
    with pytest.raises(GovbenchError, match=r"^f:2: this is not UTF-8"):
        read(path, "f")
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(GovbenchError, match=r"^f: the file is larger than 1 GiB"):
        read(path, "f")


def test_only_gits_own_marks_are_a_conflict():
    quoted = "a <<<<<<< b\n<<<<<<<<\n=======\n"
    with pytest.raises(GovbenchError, match=r"^f:13: the file has merge-conflict markers. Mend it.$"):
        refuse_conflict_markers(quoted + ">>>>>>> topic", "f", "Mend it.", first_line=10)
