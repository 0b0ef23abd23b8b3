"""Which files are read as a guard's sources, and which are left out."""

import os
import subprocess

import pytest

from govbench.settings.merge import load_settings
from govbench.settings.values import Flags
from govbench.sources.files import WhyUnread
from govbench.sources.find import find_sources
from govbench.system.host import Host
from govbench.system.privacy import WhyPrivate
from support.project import Project

READS = 'RULES = open("rules.json")'


@pytest.fixture
def home(tmp_path):
    """A home folder with the project `app` in it."""
    home = Project(tmp_path / "home")
    home.write("app/govbench.yml", "corpus: builtin:core@2\nguard: guard:check")
    home.write("app/guard.py", READS)
    return home


def find(home, files=(), chosen=(), opened=()):
    for name in files:
        home.write(name, files[name])
    settings = load_settings(Flags(config=str(home.path / "app/govbench.yml")))
    host = Host({"HOME": str(home.path), "PATH": os.environ["PATH"]}, print)
    sources = find_sources(settings, host, chosen, [home.path / name for name in opened])
    return [file.name for file in sources.files], {each.name: each.why for each in sources.unread}


def git(folder, *arguments):
    subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True, timeout=60)


@pytest.mark.parametrize(
    ("files", "read", "unread"),
    [
        ({"app/rules.json": "[]"}, ["rules.json"], {}),
        ({"app/policy/rules.json": "[]"}, ["policy/rules.json"], {}),
        ({"app/guard.py": "from lib import a", "app/lib/a.py": "", "app/lib/b.py": ""}, ["lib/a.py"], {}),
        ({"app/guard.py": "if TYPE_CHECKING:\n    import a", "app/a.py": ""}, [], {}),
        ({"app/guard.py": 'open("package.json")', "app/package.json": "{}"}, [], {}),
        ({"app/rules.json": "[1,, }"}, ["rules.json"], {"rules.json": WhyUnread.SYNTAX_ERROR}),
        ({"app/rules.json": "\0"}, [], {"rules.json": WhyUnread.BINARY}),
        ({"app/rules.json": "[]", "app/.gitignore": "*.json"}, [], {"rules.json": WhyPrivate.IGNORED}),
        ({"rules.json": "[]"}, [], {"~/rules.json": WhyPrivate.IN_HOME}),
        (
            {"app/guard.py": 'open("../../rules.json")', "../rules.json": "[]"},
            [],
            {"../../rules.json": WhyPrivate.OUTSIDE},
        ),
        (
            {
                "app/guard.py": 'open("node_modules/g/r.json")',
                "app/node_modules/g/r.json": "[]",
                "app/.gitignore": "n*",
            },
            ["node_modules/g/r.json"],
            {},
        ),
        (
            {"app/guard.py": 'open("../site-packages/g/r.json")', "site-packages/g/r.json": "[]"},
            ["g/r.json"],
            {},
        ),
    ],
)
def test_a_plain_folder_is_read_from_anywhere(home, files, read, unread):
    assert find(home, files) == (["guard.py", *read], unread)


def test_files_past_the_limit_are_named(home):
    read, unread = find(home, {f"app/many/{n:03}.json": "[]" for n in range(402)}, ["many"])
    assert (len(read), unread) == (400, {"many/400.json": WhyUnread.OVER_LIMIT})


@pytest.mark.parametrize(
    ("ignored", "chosen", "is_read"),
    [("rules.json", "own/rules.json", True), ("own/", "own", True), ("rules.json", "own", False)],
)
def test_naming_a_private_file_or_folder_opts_in(home, ignored, chosen, is_read):
    read, unread = find(home, {"app/own/rules.json": "[]", "app/.gitignore": ignored}, [chosen])
    assert (read, list(unread))[not is_read] == ["own/rules.json"]


@pytest.mark.parametrize("ignore_file", ["app/.gitignore", "app/.git/info/exclude", ".config/git/ignore"])
def test_git_says_what_is_ignored_and_a_tracked_file_is_not(home, ignore_file):
    git(home.path / "app", "init")
    assert find(home, {"app/rules.json": "[]", ignore_file: "rules.*"})[1] == {"rules.json": WhyPrivate.IGNORED}
    git(home.path / "app", "add", "--force", "rules.json")
    assert find(home) == (["guard.py", "rules.json"], {})


@pytest.mark.parametrize("has_own_repository", [False, True])
def test_a_link_is_as_private_as_its_target(home, has_own_repository):
    (home.path / "app/rules.json").symlink_to(home.write("app/own/keys.json", "[]"))
    for folder in ["app", "app/own"][: 1 + has_own_repository]:
        git(home.path / folder, "init")
    assert find(home, {"app/.gitignore": "own/"}) == (["guard.py"], {"own/keys.json": WhyPrivate.IGNORED})


def test_a_repository_of_dotfiles_hides_no_project_below_it(home):
    git(home.path, "init")
    assert find(home, {".gitignore": "*", "app/rules.json": "[]"}) == (["guard.py", "rules.json"], {})


@pytest.mark.parametrize(
    ("source", "read"),
    [
        ('for file in (HERE / "lists").glob("*"): pass', ["lists/a.json", "lists/b.txt"]),
        ('for name in os.listdir("lists"): import_module(name)', ["lists/a.json", "lists/b.txt", "lists/c.py"]),
        ('open(os.path.join(HERE, "lists", "b.txt"))', ["lists/b.txt"]),
        ('import glob\nPROTECTED = ["lists", "lists/b.txt"]', []),
        ('import glob\nif path.is_relative_to(HERE / "lists") or name == "lists/b.txt": pass', []),
    ],
)
def test_a_folder_or_a_text_file_is_read_if_the_guard_reads_it_whatever_its_name(home, source, read):
    files = {"app/guard.py": source, "app/lists/a.json": "[]", "app/lists/b.txt": "halt", "app/lists/c.py": ""}
    assert find(home, files) == (["guard.py", *read], {})


@pytest.mark.parametrize(
    ("script", "read"),
    [
        ('grep -qFf "$(dirname "$0")/lists/words" <<<"$1"', ["lists/words"]),
        ('LIST="$HERE/lists/words"\nwhile read -r word; do :; done < "$LIST"', ["lists/words"]),
        ('for file in "${ROOT}"/lists/*; do grep -q -f "$file"; done', ["lists/words"]),
        ('DIR="$HERE/lists"\nwords=$(cat "$DIR"/*)', ["lists/words"]),
        ("case $1 in *lists/words*) exit 2;; esac\necho x >> lists/words\ncat .env", []),
    ],
)
def test_the_files_that_a_shell_script_reads_need_no_extension(home, script, read):
    home.write("app/govbench.yml", "corpus: builtin:core@2\nguard: {hook: sh hook.sh}")
    files = {"app/hook.sh": script, "app/lists/words": "halt", "app/.env": "A=b"}
    assert find(home, files) == (["hook.sh", *read], {})


def test_a_script_in_another_language_is_named(home):
    home.write("app/govbench.yml", "corpus: builtin:core@2\nguard: {hook: ruby hook.rb}")
    assert find(home, {"app/hook.rb": "exit 0"}) == ([], {"hook.rb": WhyUnread.UNKNOWN_LANGUAGE})


def test_of_the_opened_files_the_guards_own_are_read_or_named(home):
    files = {"app/words": "halt", "app/model.bin": "\0", ".config/r.json": "[]", "app/.env": "A=b"}
    files |= {"site-packages/other/data.json": "[]", "lib/os.py": ""}
    unread = {"model.bin": WhyUnread.BINARY, "~/.config/r.json": WhyPrivate.IN_HOME}
    assert find(home, files, opened=files) == (["guard.py", "words"], unread)


def test_a_package_beside_a_script_is_followed_through_its_own_full_names(home):
    files = {
        "app/govbench.yml": "corpus: builtin:core@2\nguard: {hook: python3 hooks/run.py}",
        "app/hooks/run.py": "from checks import shell",
        "app/hooks/checks/__init__.py": "",
        "app/hooks/checks/shell.py": "from checks import cloud",
        "app/hooks/checks/cloud.py": "",
    }
    assert "hooks/checks/cloud.py" in find(home, files)[0]
