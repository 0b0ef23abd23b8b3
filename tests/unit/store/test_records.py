"""The JSON Lines files: both read, write and report damage alike."""

import pytest
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.model.baseline import Acceptance, Loosening
from govbench.store.baseline import encode_baseline, read_baseline
from govbench.store.records import LaterFormatError, read_unless_damaged
from govbench.store.snapshot import encode_snapshot, read_snapshot
from support.released import FIXTURES

FILES = {"baseline": (read_baseline, encode_baseline), "snapshot": (read_snapshot, encode_snapshot)}


class Stored:
    def __init__(self, noun, folder):
        self.noun, self.path = noun, folder / "file.jsonl"
        self._read, self.encode = FILES[noun]
        self.text = (FIXTURES / f"format-1-snapshot/govbench.{noun}.jsonl").read_text()

    def read(self, text):
        self.path.write_bytes(text.encode())
        return self._read(self.path, "the cure")


@pytest.fixture(params=FILES)
def stored(request, tmp_path):
    return Stored(request.param, tmp_path)


@pytest.mark.parametrize(
    "save",
    [str, lambda text: "\ufeff" + text, lambda text: text.replace("\n", "\r\n"), lambda text: f"\n# ours\n{text}\n\n"],
)
def test_a_released_file_gives_the_same_bytes_however_it_was_saved(stored, save):
    assert stored.encode(stored.read(save(stored.text))) == stored.text.encode()


def test_acceptances_follow_the_header_and_are_read_back(stored):
    acceptance = Acceptance('"accepted"\u2028\n<<<<<<< ours', "none", (Loosening("removed-case", "a0"),))
    text = stored.encode(replace(stored.read(stored.text), acceptances=(acceptance,))).decode()
    assert text.split("\n")[1].startswith('{"accepted":')
    assert list(stored.read(text).acceptances) == [acceptance]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", r":1: the \w+ is damaged: it is empty.* run: the cure"),
        (lambda text: text.partition("\n")[0], r":1: the \w+ is damaged: it (has no cases|pins no call)"),
        (lambda text: text.replace("\n", '\n{"accepted": 1}\n', 1), r":2: the \w+ is damaged"),
        (lambda text: text + text.splitlines()[-1], "twice"),
        (lambda text: text.replace('"format":1', '"format":0'), "there is no format 0"),
        (lambda text: text.replace("\n", "\n<<<<<<< ours\n", 1), r":2: .*conflict markers. To mend it, run: the cure"),
        (lambda text: "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
)
def test_damage_is_named_with_its_line_and_such_a_file_may_be_rebuilt(stored, damage, message):
    with pytest.raises(GovbenchError, match=message):
        stored.read(damage(stored.text))
    assert read_unless_damaged(lambda: stored.read(damage(stored.text)), stored.path, stored.noun) is None


def test_a_later_format_and_somebody_elses_file_are_never_rebuilt(stored):
    later = stored.text.replace('"format":1', '"format":9')
    with pytest.raises(LaterFormatError, match="Upgrade govbench"):
        read_unless_damaged(lambda: stored.read(later), stored.path, stored.noun)
    with pytest.raises(GovbenchError, match="is left alone"):
        read_unless_damaged(lambda: stored.read("my notes\n"), stored.path, stored.noun)
