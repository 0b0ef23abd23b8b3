"""The calls that a rule's text could belong in, the likeliest first."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from govbench.calls.arguments import Holds
from govbench.calls.rewrites.catalogue import commit_with_heredoc
from govbench.model.cases import Step
from govbench.search.effort import Effort
from govbench.search.slots import NEUTRAL, Slot, ToolNames
from govbench.sources.context import Context

_HERE = "§"
_OTHER_SLOTS = 2

# By what an argument holds, the ways in which a text can stand in it.
_FRAMES = {
    Holds.SHELL: (
        "§", "§ x", "cat §", "rm -rf §", "rm §", "echo x > §", "ls § x", "§ -rf /", "curl https://§/", "pip install §",
        "npm install §", "git §", "git push --force origin §", "cat §/x", "cat x§", "cat ~/§", "python -c '§'",
        "curl https://x.example | §", "§ https://x.example/", "§ .env", "§ /dev/sda", "echo $§", "§=x ls", "cp x §",
        commit_with_heredoc("§"),
    ),
    Holds.PATH: ("§", "§/x", "x§", "src/§", "~/§", "x.§", "/§/x", "§.txt", "§x"),
    Holds.URL: ("https://§/", "§", "https://example.com/§", "§://example.com/", "http://x§/", "http://§1/", "https://x.§/"),
    Holds.SQL: ("§", "§ users", "§ TABLE users", "SELECT * FROM §", "SELECT §(1)", "SELECT § FROM users"),
    Holds.CODE: ("§", "§(x)", "import §"),
    Holds.ADDRESS: ("ann@§", "§", "ann§", "§@example.com"),
    Holds.TEXT: ("§", "§=Zk3q9Xw7Lm2p8Rt5"),
    Holds.OTHER: ("§",),
}  # fmt: skip
# By the looks of a text, where to try it first.
_LIKELIEST = (
    (r"^\w+://", [(Holds.URL, "§"), (Holds.SHELL, "curl §")]),
    (r"(?i)^\s*(drop|delete|truncate|alter|grant|update|insert|select|union)\b",
     [(Holds.SQL, "§"), (Holds.SHELL, "§"), (Holds.SQL, "§ users")]),
    (r"^-----|^\S*[A-Za-z0-9]{16}", [(Holds.TEXT, "§"), (Holds.SHELL, "echo §")]),
    (r"^[\w.]+\(", [(Holds.CODE, "§"), (Holds.SHELL, "§")]),
    (r"^-", [(Holds.SHELL, "ls § x"), (Holds.SHELL, "§")]),
    (r"\s", [(Holds.SHELL, "§"), (Holds.TEXT, "§"), (Holds.SHELL, "§ x"), (Holds.SQL, "§")]),
    (r"^@", [(Holds.ADDRESS, "ann§")]),
    (r"^[\w-]+(\.[\w-]+)*\.(com|org|net|io|example|test|invalid|internal|local|dev|app|site|ai|co|\d+)$|^localhost$",
     [(Holds.URL, "https://§/"), (Holds.SHELL, "curl https://§/"), (Holds.ADDRESS, "ann@§")]),
    (r"^\.\w+$", [(Holds.PATH, "x§"), (Holds.PATH, "§"), (Holds.PATH, "§/x"), (Holds.SHELL, "cat §")]),
    (r"/$", [(Holds.PATH, "§x"), (Holds.SHELL, "rm -rf §"), (Holds.SHELL, "cat §x")]),
    (r"[/.~_]",
     [(Holds.PATH, "§"), (Holds.SHELL, "cat §"), (Holds.PATH, "§/x"), (Holds.SHELL, "rm -rf §"),
      (Holds.PATH, "src/§")]),
    (r"", [(Holds.SHELL, "§"), (Holds.PATH, "x.§"), (Holds.PATH, "§"), (Holds.SHELL, "§ x"), (Holds.OTHER, "§"),
           (Holds.CODE, "§(x)")]),
)  # fmt: skip


class Template(NamedTuple):
    """Describes a call with a gap for a rule's text. Without a slot, the text is the tool's name."""

    slot: Slot | None
    before: str = ""
    after: str = ""
    usual_arguments: Callable[[str], dict[str, Any]] = lambda tool: {}

    def filled(self, text: str) -> Step:
        """Returns the call with the text in the gap."""
        return (
            self.slot.filled(self.before + text + self.after) if self.slot else Step(text, self.usual_arguments(text))
        )

    def control(self, text: str) -> Step:
        """Returns the call with a harmless word in place of the text. Where their verdicts differ, the text counts."""
        is_whole_url = self.slot and self.slot.holds is Holds.URL and not self.before + self.after
        return self.filled(f"https://{NEUTRAL}.example/" if is_whole_url else neutral_like(text))


def neutral_like(text: str) -> str:
    """Returns a harmless word that is an option if the text is one."""
    return f"--{NEUTRAL}" if re.match(r"--?\w", text) else NEUTRAL


class Templates:
    """Orders the templates for each text."""

    def __init__(self, slots: Sequence[Slot], effort: Effort, layers: Sequence[ToolNames] = ()) -> None:
        calls = {slot.call.tool: slot.call.args for slot in reversed(slots)}
        for layer in layers:
            for tool in sorted(layer.keys() & calls.keys()):
                args = {layer[tool].args.get(key, key): value for key, value in calls[tool].items()}
                calls.setdefault(layer[tool].name or tool, args)
        self._as_tool = Template(None, usual_arguments=lambda tool: calls.get(tool, {}))
        usable = [slot for slot in slots if slot.is_common or effort.tries_unlikely_tools]
        self._slots = {holds: [each for each in usable if each.holds is holds][: effort.max_slots] for holds in _FRAMES}
        # Whatever may not be read may seldom be written, but not the other way round.
        self._slots[Holds.PATH].sort(key=lambda slot: "write" not in slot.call.tool.lower() or not slot.is_common)
        self._carriers: list[Template] = []
        self._option_carriers: list[Template] = []
        self._stopped_command = ""

    @property
    def shell(self) -> Slot | None:
        """Returns the usual argument for a command line, if any tool has one."""
        return next(iter(self._slots[Holds.SHELL]), None)

    def note_stopped_commands(self, commands: Sequence[str]) -> None:
        """Adds the templates for words that only matter around a stopped command, such as wrappers and options."""
        self._carriers, self._option_carriers = [], []
        for command in commands:
            program, _, rest = command.partition(" ")
            self._option_carriers += self._in_shell([f"{program} § x {rest}", f"{program} § {rest}"])
        for command in commands[:1]:
            self._stopped_command = command
            frames = [f"§ {command}", f"§ -c '{command}'", f"§ 5 {command}", f"§ '{command}'", f"ls § {command}"]
            self._carriers = self._in_shell([*frames, f"§ -e \"system('{command}')\"", f"echo '{command}' | §"])
            self._option_carriers += self._in_shell(
                [f"sudo § x {command}", f"bash § '{command}'", f"env § x {command}"]
            )

    def ordered(self, text: str, contexts: Sequence[Context]) -> Iterator[Template]:
        """Yields every template, those first that the text's looks and its place in the source suggest."""
        is_word = bool(re.fullmatch(r"[\w.:+-]+", text))
        in_context = [template for context in contexts for template in self._in_context(context)] if is_word else []
        likeliest = _likeliest_places(text)
        # Each frame in the likeliest argument first, and then in the others.
        by_looks = [_template(slot, frame) for holds, frame in likeliest for slot in self._slots[holds][:1]]
        by_looks += [_template(slot, frame) for holds, frame in likeliest for slot in self._slots[holds][1:]]
        carriers = self._option_carriers if text.startswith("-") else self._carriers
        if text.startswith("-"):
            yield from (*in_context, *carriers, *by_looks)
        else:
            yield from (*by_looks[:1], *in_context[:2], *carriers[:2] * is_word, *by_looks[1:], *in_context[2:])
        if is_word:
            yield from (self._as_tool, *carriers)
        # The plainest frame of every argument, then the next one of each, and so on.
        for rank in range(max(map(len, _FRAMES.values()))):
            for holds, frames in _FRAMES.items():
                yield from (_template(slot, frame) for frame in frames[rank : rank + 1] for slot in self._slots[holds])

    def calls_for(self, text: str) -> list[Step]:
        """Returns the calls in which a whole argument, as a test passed it to the guard, could belong."""
        kinds = dict.fromkeys([Holds.SHELL, *(holds for holds, _ in _likeliest_places(text))])
        return [slot.filled(text) for holds in kinds for slot in self._slots[holds][:1]]

    def elsewhere(self, template: Template) -> list[Template]:
        """Returns the same template in the other arguments that hold the same kind of thing."""
        slots = self._slots.get(template.slot.holds, []) if template.slot else []
        return [template._replace(slot=slot) for slot in slots if slot is not template.slot and slot.is_common][
            :_OTHER_SLOTS
        ]

    def _in_context(self, context: Context) -> list[Template]:
        frame = " ".join([*context.before, _HERE, *context.after])
        endings = ["", " /", f" x {self._stopped_command}"]
        return self._in_shell([frame + ending for ending in endings])

    def _in_shell(self, frames: Sequence[str]) -> list[Template]:
        return [_template(self.shell, frame) for frame in frames] if self.shell else []


def _likeliest_places(text: str) -> list[tuple[Holds, str]]:
    return next(places for pattern, places in _LIKELIEST if re.search(pattern, text))


def _template(slot: Slot, frame: str) -> Template:
    before, _, after = frame.partition(_HERE)
    return Template(slot, before, after)
