"""Which literals work together with a place in the source."""

from govbench.sources.files import load_source
from govbench.sources.vicinity import vicinity_of


def nearest_first(folder, sources, place):
    for name, source in sources.items():
        (folder / name).write_text(source)
    files = [load_source(folder / name, name, None) for name in sources]
    start = files[0].root.source.index(place.encode())
    return [literal.text for literal in vicinity_of(files, [(files[0], start, start + len(place))])]


def test_a_bundle_on_one_line_is_followed_by_its_names(tmp_path):
    bundle = (
        'var Ab=["--cell","--warden"],Cd=["far"];function Ef(e){return e=="near"&&Ab.includes(e)}'
        'function Gh(e){return e=="unrelated"&&Cd.includes(e)}function Ij(e){return e=="caller"&&Ef(e)}'
    )
    assert nearest_first(tmp_path, {"hook.js": bundle}, "--warden") == ["--warden", "--cell", "near", "caller"]


def test_an_imported_table_is_near_the_check_that_uses_it(tmp_path):
    sources = {
        "guard.py": "from rules import STAGES\ndef check(word):\n    return word == 'ship' or word in STAGES\n",
        "rules.py": "STAGES = ['live']\nOTHERS = ['far']\n",
    }
    assert nearest_first(tmp_path, sources, "ship") == ["ship", "live"]


def test_a_table_is_followed_through_an_attribute(tmp_path):
    source = (
        "ROWS = ['row']\nclass Guard:\n    def __init__(self):\n        self._rows = ROWS\n"
        "    def check(self, args):\n        return args['key'] in self._rows\n"
    )
    assert nearest_first(tmp_path, {"guard.py": source}, "'row'") == ["row", "key"]


def test_functions_that_call_each_other_are_followed_to_an_end(tmp_path):
    source = (
        "def one(text):\n    return text == 'a' or two(text)\ndef two(text):\n    return text == 'b' or one(text)\n"
    )
    assert nearest_first(tmp_path, {"guard.py": source}, "'a'") == ["a", "b"]
