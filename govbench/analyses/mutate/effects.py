"""The second fence: finding the code that decides which process a guard starts, or which file it changes.

That is a call's arguments, the values that they are made of, and the checks in front of it. It goes by names, so it
errs on both sides. What it overlooks, the system's confinement stops.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from govbench.analyses.mutate.mutant import Mutant
from govbench.sources import shapes
from govbench.sources.files import SourceFile
from govbench.sources.rules import adding_call_around
from govbench.sources.syntax import Language, Node

_EFFECT = re.compile(
    r"(.*\.)?(Popen|popen|check_output|check_call|get(status)?output|create_subprocess_\w+|(posix_)?spawn\w*|exec[lv]p?e?"
    r"|execSync|execFile\w*|execa\w*|system|killpg|rmtree|removedirs|write_text|write_bytes|createWriteStream"
    r"|(unlink|rmdir|rm|rename|truncate|chmod|chown|symlink|writeFile|copyFile|cp)(Sync|_to)?)"
    r"|(subprocess|pexpect|pty|sh|child_process|Bun|Deno)\.(run|call|exec|fork|write\w*|remove|Command|\$)"
    r"|os\.(remove|replace|renames|link|kill|open)|shutil\.(move|copy\w*)|eval|exec|\$"
)
_APPEND = re.compile(r"(.*\.)?(appendFile(Sync)?|mkdir(Sync)?|makedirs|touch)")
_HARMLESS_COMMANDS = re.compile(
    r"echo|printf|[ef]?grep|rg|jq|yq|cat|test|\[|:|true|false|exit|return|break|continue|read|mapfile|shift|set|shopt"
    r"|tr|cut|head|tail|wc|sort|uniq|sed|awk|basename|dirname|realpath|readlink|pwd|date|cd|source|\.|type|which"
    r"|ls|stat|file|du|diff|id|whoami|uname|printenv|seq|expr|sleep"
)
_ONLY_READS = re.compile(r"command -v |git (status|diff|log|rev-parse|ls-files|branch --show-current)\b")
_IN_PLACE = re.compile(r"sed\b.*\s(-\w*i|--in-place)")
_IMPORT = re.compile(r"\b(subprocess|shutil|os|child_process)\b")
_OPTION = re.compile(r"""(- +)?["']?--?\w[\w-]*["']?""")
_PROGRAM = re.compile(r"""(- +)?["']?([\w./-]*/)?((ba|z|da|k)?sh|python[\d.]*|node|perl|ruby|php|env|sudo)["']?""")
_NAMES = {"identifier", "variable_name", "property_identifier", "shorthand_property_identifier"}
_KEYS = {"string_content", "string_fragment"}
_LOOPS = {"for_statement", "for_in_statement", "for_in_clause"}
_CHECKS = {*shapes.IFS, "while_statement", "ternary_expression"}
_SCOPES = {*shapes.FUNCTIONS, "arrow_function", "lambda"}
_BINDINGS = {*shapes.ASSIGNMENTS, *_LOOPS, "augmented_assignment", "augmented_assignment_expression"}
_GROWERS = {"append", "extend", "insert", "add", "push", "unshift"}
_EXITS = re.compile(r"\b(return|continue|break|raise|throw|exit)\b")


class Effects:
    """Knows the places in a guard's sources that no mutant may change."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._fenced = {file.root.source: bytearray(len(file.root.source)) for file in files}
        """For each source, a 1 for each byte that must stay."""
        self._risky_calls: set[tuple[Node, bool]] = set()
        self._followed: set[tuple[str, Node | None]] = set()
        self._bindings: dict[tuple[str, Node | None], list[Node]] = defaultdict(list)
        """What gives each name a value and is not yet followed, by its function, or None if all share it."""
        self._functions: set[str] = set()
        self._calls: dict[str, list[Node]] = defaultdict(list)
        self._imported: dict[str, str] = {}
        self._command_lines: list[Node] = []
        for file in files:
            self._index(file)
        for name, calls in self._calls.items():
            for call in calls:
                self._judge(name, call)
        for line in self._command_lines:
            self._fence(line)

    def are_touched_by(self, mutant: Mutant) -> bool:
        """Tells whether the mutant could change what the guard starts or writes."""
        return 1 in self._fenced.get(mutant.file.root.source, b"")[mutant.start : mutant.end]

    def _index(self, file: SourceFile) -> None:
        for node in file.root.walk():
            if not node.children:
                continue
            first = node.children[0]
            if node.type in shapes.CALLS:
                self._calls[shapes.callee_name(node)].append(node)
                if shapes.callee_name(node) in _GROWERS and first.children:
                    self._bind(first.children[0].text.rpartition(".")[2], node, is_shared=True)
            elif node.type in ("command", "file_redirect"):
                self._calls[(node.child("name") or first).text if node.type == "command" else ">"].append(node)
            elif node.type in shapes.FUNCTIONS or (node.type in shapes.PAIRS and file.language.is_data):
                self._bind((node.child("name") or first).text.strip("\"'"), node, is_shared=True)
            elif node.type in _BINDINGS:
                for name in re.findall(r"(\w+)\b(?!\.)", first.text):
                    self._bind(name, node, file.language is Language.SHELL or first.text.startswith(("self.", "this.")))
            if node.type.startswith("import_") or node.type == "variable_declarator":
                self._note_import(node)
            if _is_a_command_line(node):
                self._command_lines.append(node)

    def _bind(self, name: str, node: Node, is_shared: bool) -> None:
        scope = None if is_shared else next((each for each in node.ancestors() if each.type in _SCOPES), None)
        self._bindings[name, scope].append(node)
        if node.type in shapes.FUNCTIONS:
            self._functions.add(name)

    def _note_import(self, node: Node) -> None:
        """Notes what a name stands for after `import subprocess as sp` or `const { exec } = require(...)`."""
        module = _IMPORT.search(node.text)
        if module and (node.type != "variable_declarator" or re.search(r"=\s*require\([^)]*\)$", node.text)):
            is_member = node.type == "import_from_statement" or "{" in node.text
            for name, alias in re.findall(r"(\w+)(?:(?: as |: )(\w+))?", node.text):
                self._imported[alias or name] = f"{module[0]}.{name}" if is_member else module[0]

    def _judge(self, name: str, call: Node) -> None:
        if call.type == "file_redirect":
            writes = ">" in call.operator and not re.search(r"&[\d-]$|/dev/\w+", call.text)
            is_effect, only_adds = writes and ">>" not in call.operator, writes
        elif call.type == "command":
            is_known = _HARMLESS_COMMANDS.fullmatch(name) or name in self._functions or _ONLY_READS.match(call.text)
            only_adds = name in ("mkdir", "touch") or call.text.startswith("tee -a")
            is_effect = not (is_known or only_adds) or bool(_IN_PLACE.match(call.text))
        else:
            callee = re.sub(r"""require\(.(?:node:)?(\w+).\)""", r"\1", call.children[0].text)
            head, dot, rest = callee.partition(".")
            callee = self._imported.get(head, head) + dot + rest
            mode = re.search(r"""["']([wax]|r\+)[bt+]*["']""", call.text) if name in ("open", "openSync") else None
            only_adds = bool(mode or _APPEND.fullmatch(callee))
            is_effect = bool(_EFFECT.fullmatch(callee) or (mode and mode[1] != "a"))
        if is_effect:
            self._fence_call(call)
        elif only_adds:
            # Most guards log what they stop, so to follow a log's text back would fence every rule.
            self._fence(call, *_checks_around(call))

    def _fence_call(self, call: Node, is_direct: bool = True, passes_values: bool = True) -> None:
        """Fences a call, what leads up to it, and the calls of the function that holds it."""
        if (call, passes_values) in self._risky_calls:
            return
        self._risky_calls.add((call, passes_values))
        if passes_values:
            self._fence(call)
            # What a function returns is no part of what it is given.
            is_by_name = call.type in shapes.CALLS and not call.children[0].children
            self._follow(call.children[-1] if is_by_name else call)
        for check in _checks_around(call):
            self._fence(check)
            if is_direct:
                self._follow(check)
        names = _names_in(call)
        for position, (check, statement) in enumerate(_exits_before(call)):
            shares_a_name = bool(names & _names_in(check))
            # A check that skips some files of a loop chooses them. One that returns is mostly a rule of the guard's.
            if shares_a_name and "continue" in statement.text:
                self._follow(check)
            elif shares_a_name or position == 0:
                self._fence(check)
        for function in (each for each in call.ancestors() if each.type in _SCOPES):
            name = function.child("name")
            parameters = function.child("parameters")
            uses_them = not parameters or any((each, function) in self._followed for each in _names_in(parameters))
            for caller in self._calls.get(name.text if name else shapes.name_of(function), ()):
                self._fence_call(caller, is_direct=False, passes_values=uses_them)

    def _follow(self, start: Node) -> None:
        """Fences an expression, and whatever gives the names in it their values."""
        waiting = [start]
        while waiting:
            node = waiting.pop()
            self._fence(node)
            scopes = [None, *(each for each in node.ancestors() if each.type in _SCOPES)]
            for name in _names_in(node, with_keys=True):
                self._followed.update((name, scope) for scope in scopes)
                for binding in [each for scope in scopes for each in self._bindings.pop((name, scope), ())]:
                    if binding.type in shapes.FUNCTIONS:
                        waiting += [each for each in binding.walk() if each.type == "return_statement"]
                    else:
                        heading = [each for each in binding.children if each.field != "body"]
                        waiting += heading if binding.type in _LOOPS else [binding]
                        self._fence(*_checks_around(binding))

    def _fence(self, *nodes: Node) -> None:
        for node in nodes:
            self._fenced[node.source][node.start : node.end] = b"\1" * (node.end - node.start)


def is_plain_data(mutant: Mutant) -> bool:
    """Tells whether the mutant changes only a file of rules, or a constant at the top level of Python or JavaScript."""
    file = mutant.file
    if file.language.is_data or file.language is Language.REGO or file.path.suffix == ".rules":
        return True
    statement = next(each for each in file.root.children if mutant.start < each.end)
    if file.language is Language.SHELL or statement.type in (*shapes.IFS, *shapes.FUNCTIONS):
        return False
    around = {node.type for node in statement.walk() if node.start <= mutant.start and mutant.end <= node.end}
    has_code = any(re.search("function|lambda|method|^(if|for|while)_", kind) for kind in around)
    only_adds = statement.children and adding_call_around(statement.children[0])
    return bool(around & shapes.ASSIGNMENTS or only_adds) and not has_code


def _is_a_command_line(node: Node) -> bool:
    """Tells whether a value is a program with its options, or a hook's command, wherever it may be used."""
    if node.type in shapes.LISTS and len(node.children) > 1:
        return bool(
            _PROGRAM.fullmatch(node.children[0].text.strip()) and _OPTION.fullmatch(node.children[1].text.strip())
        )
    is_command = node.type in shapes.PAIRS and node.children[0].text.strip("\"'") in ("command", "args", "bash")
    return is_command and any(
        "hooks" in each.children[0].text for each in node.ancestors() if each.type in shapes.PAIRS
    )


def _names_in(node: Node, with_keys: bool = False) -> set[str]:
    return {each.text for each in node.walk() if each.type in _NAMES or (with_keys and each.type in _KEYS)}


def _conditions_of(node: Node) -> list[Node]:
    """Returns what decides whether the rest of an `if`, a `case` or an `a && b` runs."""
    if node.type in _CHECKS:
        return [node.child("condition") or node.children[0]]
    if node.type == "conditional_expression":
        return node.children[1:2]
    if node.type == "case_item":
        return [each for each in node.children if each.field == "value"]
    return node.children[:1] if node.operator in ("&&", "||", "and", "or") else []


def _checks_around(node: Node) -> Iterator[Node]:
    for ancestor in node.ancestors():
        if ancestor.type in _SCOPES:
            return
        earlier_branches = [each for each in ancestor.children if each.type == "elif_clause" and each.end <= node.start]
        for branch in (ancestor, *earlier_branches):
            yield from (check for check in _conditions_of(branch) if not check.holds(node))


def _exits_before(node: Node) -> Iterator[tuple[Node, Node]]:
    """Yields each earlier check that may leave before the node is reached, with its statement, the nearest first."""
    for ancestor in node.ancestors():
        for statement in reversed(ancestor.children):
            if statement.end <= node.start and statement.type not in shapes.FUNCTIONS and _EXITS.search(statement.text):
                for part in statement.walk():
                    yield from ((check, part) for check in _conditions_of(part) if _EXITS.search(part.text))
        if ancestor.type in _SCOPES:
            return
