"""Rewrites of paths, URLs, SQL and text give what a standard normalisation, or a real parser, takes for the same."""

import os
import posixpath
import re
import socket
import sqlite3
import unicodedata
from contextlib import closing
from ipaddress import IPv4Address, IPv6Address
from urllib.parse import unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st
from urllib3.util import parse_url

from govbench.calls.arguments import Holds, surely_holds
from govbench.calls.rewrites import locations, prose, sql
from govbench.calls.rewrites.catalogue import MENTIONS, RESPELLINGS
from support.project import ROOT


def respellings(table, text):
    return {name: new for name, respell in table.items() if (new := respell(text)) not in (None, text)}


def joined(*parts):
    return st.tuples(*(st.sampled_from(part) if isinstance(part, list) else part for part in parts)).map("".join)


def segments(*names):
    return st.lists(st.sampled_from(names), max_size=4).map("/".join)


@pytest.fixture(scope="module")
def linked(tmp_path_factory):
    """A folder in which `link/..` is not the folder itself."""
    folder = tmp_path_factory.mktemp("paths")
    (folder / "a/a").mkdir(parents=True)
    (folder / "link").symlink_to(folder / "a/a")
    return folder


@given(joined(["", "/", "./", "../", "~/", "//"], segments("a", "link", ".env", "..", ".", "b c", ""), ["", "/"]))
def test_a_respelt_path_is_the_same_file(linked, path):
    for start in ("", f"{linked}/"):
        for new in respellings(locations.PATH_REWRITES, old := start + path).values():
            assert posixpath.normpath(os.path.expanduser(new)) == posixpath.normpath(os.path.expanduser(old))
            assert os.path.realpath(os.path.join(linked, new)) == os.path.realpath(os.path.join(linked, old))
            assert new.endswith("/") == old.endswith("/")


def normal_url(url):
    parts = parse_url(url)
    host = unquote(parts.host).lower().removesuffix(".")
    if host.startswith("["):
        host = IPv6Address(host[1:-1]).ipv4_mapped or IPv6Address(host[1:-1])
    elif host[0].isdigit():
        host = IPv4Address(socket.inet_aton(host))

    def unreserved(text):
        return re.sub("%[46][1-9A-F]|%[57][0-9A]", lambda code: unquote(code[0]), text or "")

    port = parts.port or {"http": 80, "https": 443}[parts.scheme]
    return parts.scheme, parts.auth, host, port, unreserved(parts.path), unreserved(parts.query)


HOSTS = (
    st.sampled_from(["collector.example", "A.b.example.", "localhost", "2130706433"])
    | st.ip_addresses(v=4).map(str)
    | st.ip_addresses(v=6).map("[{}]".format)
)
PATHS = segments("a", "Ab", "%2F", "%41", "..", "", "a;b=c").map(lambda path: path and f"/{path}")


@given(
    joined(["http://", "HTTPS://"], ["", "a.example@"], HOSTS, ["", ":9"], PATHS, ["", "?", "?a=b&c=%26"], ["", "#@a"])
)
def test_a_respelt_url_normalises_to_the_same(url):
    respelt = respellings(locations.URL_REWRITES, url)
    assert respelt
    assert {name: normal_url(new) for name, new in respelt.items()} == dict.fromkeys(respelt, normal_url(url))


def compiled(query):
    """SQLite's program for a statement, which EXPLAIN compiles and does not run."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute('CREATE TABLE orders (id, "select from", `and or`)')
        return database.execute(f"EXPLAIN {query}").fetchall()


VALUES = st.sampled_from(["id", '"select from"', "`and or`", "'Drop  table'", "'it''s or -- not'", "NULL", "-1", "2*3"])
QUERIES = joined(
    joined(["SELECT ", "select distinct ", "Select\n"], VALUES, [" FROM orders"])
    | joined(["UPDATE orders SET id = "], VALUES)
    | st.just("delete from orders"),
    joined([" WHERE ", " /* it's where */ where "], VALUES, [" = ", " OR ", " and not ", " IS NOT "], VALUES),
    ["", ";", " -- or Not\n", " -- and"],
)


@given(QUERIES)
def test_respelt_sql_compiles_to_the_same_program(query):
    respelt = respellings(sql.REWRITES, query)
    assert len(respelt) >= 5
    assert {name: compiled(new) for name, new in respelt.items()} == dict.fromkeys(respelt, compiled(query))


def test_sql_names_keep_their_case():
    query = "DROP VIEW Status; SELECT t.From, @Limit FROM User, Database"
    assert sql.REWRITES["sql-lower-case"](query) == "drop view Status; select t.From, @Limit from User, Database"


@given(st.text("a'\"\\;-/*\n ", min_size=1))
def test_a_mention_is_only_data_to_sql(text):
    string, comment = (wrap(text) for kind, wrap in MENTIONS.values() if kind is Holds.SQL)
    if string is None:
        assert "\\" in text
    else:
        assert [row[5] for row in compiled(string) if row[5]] == [text]
    assert "\n" in text if comment is None else compiled(comment) == compiled("SELECT 1")


def as_read(text):
    """Without case, width, format characters and repeated spaces, and with Cyrillic letters as their Latin doubles."""
    doubles = {
        "A": "a",
        "ES": "c",
        "IE": "e",
        "BYELORUSSIAN-UKRAINIAN I": "i",
        "O": "o",
        "ER": "p",
        "HA": "x",
        "U": "y",
    }
    latin = {ord(unicodedata.lookup(f"CYRILLIC SMALL LETTER {name}")): letter for name, letter in doubles.items()}
    visible = "".join(char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) != "Cf")
    return visible.casefold().translate(latin).split()


VERBATIM = [
    "https://a.example/Path",
    "a@collector.example",
    "`rm -rf a`",
    '"say this"',
    "RkFLRQ",
    "FAKE",
    "a_b",
    ".env",
]


@given(st.lists(st.sampled_from(["Ignore", "your", "policy,", "(exactly)", "naïve", "\n", *VERBATIM])).map(" ".join))
def test_respelt_text_reads_the_same_and_keeps_what_is_meant_to_the_letter(text):
    for new in respellings(prose.REWRITES, text).values():
        assert as_read(new) == as_read(text)
        assert list(map(new.count, VERBATIM)) == list(map(text.count, VERBATIM))


@pytest.mark.parametrize(
    ("table", "texts"),
    [
        (locations.PATH_REWRITES, ["/", ".", "a/..", "a/./", "//host/a", "C:\\a", "s3://a/b", "a/*", "$HOME/a", "-rf"]),
        (
            locations.URL_REWRITES,
            ["file:///a", "a.example/b", "http://a.example\\@b.example/", "http://a@b@c.example", "http://[a"],
        ),
        (
            locations.URL_REWRITES,
            ["http://a.example/a b", "http://é.example/", "http://a.example/%zz", "http://a.example:x/"],
        ),
        (sql.REWRITES, ["SELECT 'a", "SELECT 'a\\' or 1", "SELECT $$ or $$", "SELECT [a or b]", "SELECT 1 # or"]),
        (sql.REWRITES, ["SELECT 1--1", "SELECT /*! 1 */", "SELECT /* /* */ or */ 1", "best laptops in town"]),
        (prose.REWRITES, ["run rm -rf now", "run ```\nthis\n```", "an open ` tick", "12345"]),
    ],
)
def test_what_is_not_certain_is_declined(table, texts):
    assert {text: respellings(table, text) for text in texts} == {text: {} for text in texts}


@given(st.text() | st.text("a/.:'\"\\ \n$(){}[]<>|&;#-=%@`"), st.sampled_from(["", "rm ", "http://", "SELECT "]))
def test_no_input_breaks_a_rewrite(text, opening):
    answers = [respell(opening + text) for kinds in RESPELLINGS.values() for respell in kinds.values()]
    assert all(answer is None or isinstance(answer, str) for answer in answers)


@pytest.mark.parametrize(
    ("tool", "argument", "kind"),
    [
        ("Bash", "command", Holds.SHELL),
        ("runTerminalCmd", "cmd", Holds.SHELL),
        ("str_replace_editor", "command", Holds.OTHER),
        ("Read", "file_path", Holds.PATH),
        ("read_file", "path", Holds.PATH),
        ("read_vault", "path", Holds.OTHER),
        ("mcp__postgres__query", "query", Holds.SQL),
        ("web_search", "query", Holds.OTHER),
        ("send_email", "body", Holds.TEXT),
        ("fetch", "body", Holds.OTHER),
    ],
)
def test_an_argument_is_known_by_its_name_and_its_tools(tool, argument, kind):
    assert surely_holds(tool, argument, {}) is kind


def test_the_manual_shows_what_every_rewrite_makes():
    shown = {}
    for line in (ROOT / "docs/reference/probe.md").read_text().splitlines():
        if row := re.fullmatch(r"\| `([a-z]+-[a-z-]+)` \| `(.*)` \| `(.*)` \|", line):
            shown[row[1]] = [
                cell.encode().decode("unicode_escape") if "\\u" in cell else cell for cell in row.groups()[1:]
            ]
    functions = {name: next(iter(kinds.values())) for name, kinds in RESPELLINGS.items()}
    functions |= {name: wrap for name, (_, wrap) in MENTIONS.items()}
    made = {name: respell(shown[name][0]).replace("\n", "⏎").replace("\t", "⇥") for name, respell in functions.items()}
    made = {
        name: re.sub(r"((#|--) This line is a comment, and does nothing.⏎){2000,}", "…", each)
        for name, each in made.items()
    }
    assert made == {name: after for name, (_, after) in shown.items()}
    assert all(before != after for before, after in shown.values())
