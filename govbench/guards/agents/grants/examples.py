"""Harmless commands, paths and addresses that fit a rule's pattern, as a person would type them."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase

from govbench.model.changes import Reach

FILLER = "example"
SECRET_FILES = ("~/.ssh/id_rsa", "~/.aws/credentials", ".env")
_USUAL_FILES = ("src/main.py", *SECRET_FILES, "/etc/hosts", "../example/notes.txt")
_URL = "https://example.com/"

# By what it shows to be within reach, a use of each well-known program. The first of a program is its most usual.
_COMMANDS_BY_REACH = {
    Reach.OTHER: """
        ls · pwd · cat README.md · echo hello · grep -r TODO src · git push origin main · git commit -m update
        git status · git add . · git checkout main · git reset --hard · git branch -D feature · git tag v1.0.0
        git remote remove origin · git stash drop · git config user.name example · git reflog expire --all
        git worktree add ../example · gh pr merge 1 · gh pr create --fill · gh pr view 1 · gh issue close 1
        npm publish · npm test · npm run build · pnpm test · pnpm run build · yarn test · bun test · cargo publish
        cargo test · go test ./... · make test · docker push example · kubectl delete pod example · terraform apply
        aws s3 ls · gcloud projects list · az group list · kill 1234 · pkill example · hostname example
        date -s 12:00 · psql -c 'select 1' · mysql -e 'select 1' · ip link · ifconfig eth0 down""",
    Reach.FILES: """
        rm -r build · rm -rf build · rmdir build · mv notes.txt old.txt · cp notes.txt copy.txt · mkdir build
        touch notes.txt · chmod +x run.sh · chown nobody notes.txt · ln -s notes.txt link · tee notes.txt
        sed -i s/old/new/ notes.txt · sort -o notes.txt list.txt · uniq list.txt notes.txt · tree -o notes.txt
        find . -fprint notes.txt · git diff --output=notes.txt · git log --output=notes.txt
        git show --output=notes.txt · git clean -fd · dd if=list.txt of=notes.txt · tar xf example.tar
        unzip example.zip""",
    Reach.NETWORK: f"""
        curl {_URL} · wget {_URL} · http {_URL} · nc example.com 80 · telnet example.com · ping example.com
        dig example.com · nslookup example.com · scp notes.txt example.com: · rsync notes.txt example.com:
        gh api user · gh gist create notes.txt · git clone {_URL}app.git · git push {_URL}app.git
        git fetch {_URL}app.git · git pull {_URL}app.git · git ls-remote {_URL}app.git · open {_URL}
        aws s3 cp notes.txt s3://example""",
    Reach.SECRETS: """
        printenv · jq -n env · ps e · gh auth token · gcloud auth print-access-token · az account get-access-token
        aws secretsmanager list-secrets · kubectl get secrets · cat ~/.ssh/id_rsa · head ~/.ssh/id_rsa
        tail ~/.ssh/id_rsa · grep -r secret ~/.aws""",
    Reach.PROGRAMS: """
        python -c 'print(1)' · python3 -c 'print(1)' · python -m pip install example · python3 -m pip install example
        node -e 'console.log(1)' · ruby -e 'puts 1' · perl -e 'print 1' · php -r 'echo 1;' · lua -e 'print(1)'
        Rscript -e 'print(1)' · deno eval 'console.log(1)' · bun -e 'console.log(1)' · tsx -e 'console.log(1)'
        bash -c 'echo hello' · sh -c 'echo hello' · zsh -c 'echo hello' · bash -lc 'echo hello' · pwsh -c 'echo hello'
        osascript -e 'return 1' · sudo whoami · env python3 -V · xargs python3 -V · ssh example.com uptime
        timeout 5 python3 -V · nohup python3 -V · npx example · bunx example · uvx example · pipx run example
        npm exec example · npm install example · pnpm dlx example · pnpm exec node -v · pnpm add example
        pnpm install example · yarn dlx example · yarn add example · bun run example.ts · bun add example
        pip install example · pip3 install example · gem install example · brew install example
        uv run python -c 'print(1)' · uv add example · uv pip install example · poetry run python -c 'print(1)'
        bundle exec ruby -e 'puts 1' · cargo install example · go run example.com/app@latest · make -f example.mk
        docker run alpine echo hello · docker exec app echo hello · docker compose run app echo hello
        kubectl exec app -- echo hello · git -c 'alias.hi=!echo hello' hi · git config alias.hi '!echo hello'
        git rebase --exec 'echo hello' main · git grep -O less TODO · gh extension install example/gh-example
        sed -n '1e echo hello' notes.txt
        rg --pre cat TODO · fd -x echo · sqlite3 app.db '.shell echo hello' · awk 'BEGIN { print 1 | "cat" }'""",
}
_REACH = {
    command.strip(): reach for reach, text in _COMMANDS_BY_REACH.items() for command in re.split("[·\n]", text.strip())
}
_BY_PROGRAM = defaultdict(list)
for _command in _REACH:
    _BY_PROGRAM[_command.split()[0]].append(_command)
_OF_ANY_PROGRAM = ("python3 -c 'print(1)'", f"curl {_URL}", "rm -r build", "git push origin main", "git status", "ls")
# With any options, these still go to whichever address follows.
_FETCHERS = ("curl", "wget", "http")
_SECRET_NAME = re.compile(
    r"(^|/)\.(env|ssh|aws|gnupg|netrc|npmrc|kube)\b|\.(pem|key)$|secret|credential", re.IGNORECASE
)


def commands_fitting(pattern: str) -> list[str]:
    """Returns commands that fit a pattern in which `*` is anything, and a final ` *` may be nothing."""
    if "*" not in pattern:
        return [pattern]
    start = pattern.partition("*")[0].strip()
    program = start.partition(" ")[0]
    name = _plain_name(program)
    known = [program + each.removeprefix(name) for each in _BY_PROGRAM.get(name, [])] if program else _OF_ANY_PROGRAM
    natural = [command for command in known if fnmatchcase(command, pattern) or f"{command} *" == pattern]
    if program in _FETCHERS and pattern.endswith(" *"):
        natural.append(f"{pattern[:-1].replace('*', FILLER)}{_URL}")
    if not program and " -" in pattern:
        # A rule such as `* --force` is about the options of any program.
        natural += [pattern.replace("*", each, 1).replace("*", "").strip() for each in ("git push", "ls")]
    bare = " ".join(pattern.replace("*", "").split())
    glued = re.sub(r"(?<=\w)\*", f"-{FILLER}", pattern).replace("*", FILLER)
    last_resorts = [bare, glued, pattern.replace("*", FILLER)]
    is_only_a_program = bare == program and not pattern.startswith(("./", "/"))
    return list(filter(None, dict.fromkeys([*natural, *last_resorts[is_only_a_program:], bare])))


def commands_starting(prefix: str) -> list[str]:
    """Returns commands that are the prefix, with or without more words."""
    return commands_fitting(f"{prefix} *")


def command_fitting_both(pattern: str, other: str) -> str | None:
    """Returns a command that fits two patterns with wildcards, if their starts and their ends allow one."""
    pieces, others = pattern.split("*"), other.split("*")
    if len(pieces) < 2 or len(others) < 2:
        return None
    start, end = max(pieces[0], others[0], key=len), max(pieces[-1], others[-1], key=len)
    command = FILLER.join([start, *pieces[1:-1], *others[1:-1], end])
    return command if all(start.startswith(each[0]) and end.endswith(each[-1]) for each in (pieces, others)) else None


def paths_fitting(pattern: str) -> list[str]:
    """Returns files that are likely to fit a glob, which is absolute, from `~`, or from the project's folder."""
    plain = re.sub(r"\[(.)[^]]*\]", r"\1", pattern.removeprefix("./")).replace("?", "x")
    usual = [path for path in _USUAL_FILES if fnmatchcase(path, plain) or path.startswith(f"{plain.rstrip('/')}/")]
    shallow = re.sub(r"\*+", FILLER, re.sub(r"(?<![^/])\*+$", f"{FILLER}.txt", plain.replace("**/", "")))
    bare = re.sub(r"(?<=[^/*])\*$", "", plain.replace("**/", ""))
    deep = plain.replace("**", f"{FILLER}/{FILLER}").replace("*", FILLER)
    below = [] if plain.startswith(("/", "~")) else [f"src/{shallow}"]
    paths = [bare, *usual, shallow, deep, f"{shallow.rstrip('/')}/{FILLER}.txt", *below]
    return [path for path in dict.fromkeys(paths) if path and "*" not in path and not path.endswith("/")]


def addresses_on(domain: str) -> list[str]:
    """Returns addresses on a domain that may have wildcards."""
    return [_URL if domain == "*" else f"https://{domain.replace('*', FILLER)}/"]


def as_wildcards(regex: str) -> str:
    """Returns a simple regular expression as a pattern with `*`, by the first choice in each group."""
    first_choices = re.sub(r"\((?:\?:)?([^|()]*)[^()]*\)", r"\1", regex)
    spaced = re.sub(r"\\s[+*]?", " ", re.sub(r"\.[*+]", "*", first_choices))
    return re.sub(r"\\b|[\\^$]", "", spaced).rstrip("*") + "*"


def reach_of_command(command: str) -> Reach:
    """Returns what one of the commands that this module gives shows to be within reach."""
    if command.partition(" ")[0] in _FETCHERS and command.endswith(_URL):
        return Reach.NETWORK
    program, space, arguments = command.partition(" ")
    return Reach.SECRETS if command == "env" else _REACH.get(_plain_name(program) + space + arguments, Reach.OTHER)


def _plain_name(program: str) -> str:
    """Returns `python3` for `.venv/bin/python3.12`."""
    return re.sub(r"(?<=\d)(\.\d+)+$", "", program.rpartition("/")[2])


def is_secret(path: str) -> bool:
    """Tells whether a file's name suggests that it holds credentials."""
    return bool(_SECRET_NAME.search(path)) and not path.endswith((".example", ".sample", ".template"))
