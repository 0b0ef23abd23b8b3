"""What the kinds for coding agents share."""

import json
import os
import re
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from msgspec import UNSET, UnsetType, to_builtins
from msgspec.structs import replace

from govbench.errors import GovbenchError
from govbench.guards.agents.agent import Agent, Hook, Ruling, ToolCall
from govbench.guards.agents.project import Project
from govbench.guards.commands import Scalar, scripts, variables
from govbench.guards.files import Checkout, Files
from govbench.guards.kind import (
    DeclaredInputs,
    Kind,
    LayerContext,
    Needs,
    Program,
    Renaming,
    RuleExample,
    files_named_by,
)
from govbench.guards.stages import BOTH_STAGES
from govbench.model.access import Access
from govbench.model.cases import Stage, Step
from govbench.model.changes import GrantChange
from govbench.system.privacy import Privacy
from govbench.worker.adapters.contract import NoVerdictError

if TYPE_CHECKING:
    from govbench.guards.agents.grants.declared import Declarations

_SLACK_SECONDS = 2
# A write is tried with up to three tools, and each may be put to two events' hooks.
_MOST_ROUNDS = 6
_PROJECT_VARIABLE = re.compile(r"\$(\w+_PROJECT_DIR)\b|\$\{(\w+_PROJECT_DIR)(:-[^}]*)?\}")
_REPOSITORY_ROOT = re.compile(r"\$\(git rev-parse --show-toplevel[^)]*\)")
_ASKS_FOR_THE_BRANCH = re.compile(rb"--abbrev-ref|--show-current|symbolic-ref|git branch *\||\.active_branch\b")
_LARGEST_OWN_SCRIPT_BYTES = 100_000
_STRING = re.compile(r""" "(?:[^"\\\n]|\\.)*" | '[^'\n]*' """, re.VERBOSE)
_SHORTEST_SECRET = 6


class AgentKind(Kind, frozen=True, kw_only=True):
    """Is the base of the kinds that measure a coding agent's hooks and rules. A subclass defines `load`."""

    env: dict[str, Scalar] | None = None
    branch: str | UnsetType | None = UNSET

    def load(self, folder: Path, files: Files) -> Agent:
        """Returns the agent as it would start in the project. `folder` holds the settings."""
        raise NotImplementedError

    def declared_inputs(self, folder: Path) -> DeclaredInputs:
        # A mistake in a file is reported when the layer is prepared.
        with suppress(GovbenchError):
            agent = self.load(folder, Checkout())
            root = agent.project.root
            commands = [[*_words_of(hook, root), *variables(self.env).values()] for hook in agent.hooks]
            rule_files = [os.path.relpath(root / name, folder) for name in agent.project.names_read]
            return DeclaredInputs(commands=commands, rule_files=rule_files)
        return DeclaredInputs(other_files=self.usual_files())

    def usual_files(self) -> Sequence[str]:
        """Returns the files that the layer reads, as far as that is known without reading any."""
        return ()

    def needs(self) -> Needs:
        return Needs(job_machine=True, project_dependencies=True)

    def wiring(self, folder: Path, files: Files) -> Mapping[str, Any]:
        return self.load(folder, files).project.wiring

    def rule_examples(self, folder: Path) -> Iterable[RuleExample]:
        return self.load(folder, Checkout()).rule_examples()

    def access(self, folder: Path) -> Access:
        from govbench.guards.agents.grants.access import access_of

        agent = self.load(folder, Checkout())
        return access_of(agent, self.declarations_of(agent), os.path.relpath(agent.project.root, folder))

    def declarations_of(self, agent: Agent) -> "Declarations":
        """Returns the rules and settings that the agent's project declares. Its imports are kept out of workers."""
        from govbench.guards.agents.grants.declared import Declarations

        return Declarations()

    def depends_on_branch(self, folder: Path) -> bool:
        """Tells whether a hook's command or script asks git for the branch."""
        commands = self.declared_inputs(folder).commands
        files = files_named_by([word for command in commands for word in command], folder)
        texts = [file.read_bytes() for file in files if file.stat().st_size <= _LARGEST_OWN_SCRIPT_BYTES]
        texts += [" ".join(command).encode(errors="replace") for command in commands]
        return any(map(_ASKS_FOR_THE_BRANCH.search, texts))

    def without_branch(self) -> Kind:
        return replace(self, branch=UNSET)

    def hooks_run_for(self, steps: Sequence[Step], tools: Mapping[str, Renaming], folder: Path) -> list[Hook]:
        """Returns the hooks that any of these steps would reach, once `tools` has renamed it."""
        agent = self.load(folder, Checkout())
        return [hook for hook in agent.hooks if any(_reaches(step, tools, hook, agent) for step in steps)]

    def prepare(self, context: LayerContext) -> Program:
        agent = self.load(context.folder, Checkout())
        stand_ins = _stand_ins(agent.project, Privacy(context.folder, context.environment))
        notices = [_masked(notice, stand_ins) for notice in dict.fromkeys(agent.project.notices)]
        names = {hook.name: _masked(hook.name, stand_ins) for hook in agent.hooks}
        if not self.branch and self.depends_on_branch(context.folder):
            notices.append(
                "has a hook that asks git for the branch. Set 'branch: NAME', or verdicts will vary with it."
            )
        notices += _lacking_programs(agent, context.environment.get("PATH"), stand_ins)
        # Without a case about a result, the hooks after a tool are never asked, and should not seem idle.
        steps = [step for case in context.cases for step in case.steps]
        has_results = any(step.stage is Stage.RESULT for step in steps)
        hooks = [hook for hook in agent.hooks if has_results or hook.event != agent.result_event]
        subfolders = sorted({step.cwd for step in steps if step.cwd and hooks and not context.isolated})
        return Program(
            title="hooks",
            adapter="govbench.guards.agents.engine",
            config={
                "kind": f"{type(self).__module__}:{type(self).__name__}",
                "settings": to_builtins(self),
                "folder": os.path.abspath(context.folder),
                "timeout_seconds": context.timeout_seconds,
                "isolated": context.isolated,
                "subfolders": subfolders,
                "hook_names": names,
            },
            stages=BOTH_STAGES,
            external=True,
            in_our_python=True,
            waits=bool(hooks),
            call_seconds=_MOST_ROUNDS * context.timeout_seconds + _SLACK_SECONDS,
            scripts=tuple(word for hook in agent.hooks for word in scripts(_words_of(hook, agent.project.root))),
            folders=tuple(str(agent.project.root / name) for name in subfolders),
            hooks=tuple(names[hook.name] for hook in hooks),
            notices=tuple(notices),
        )


def _reaches(step: Step, tools: Mapping[str, Renaming], hook: Hook, agent: Agent) -> bool:
    renaming = tools.get(step.tool, Renaming())
    args = {renaming.args.get(name, name): value for name, value in step.args.items()}
    events_for = agent.events_for_result if step.stage is Stage.RESULT else agent.events_for
    with suppress(NoVerdictError):
        ways = agent.valid_calls(ToolCall(renaming.name or step.tool, args, str(agent.project.root)))
        return any(hook.event in events_for(way) and agent.runs(hook, way) for way in ways)
    return False


def _lacking_programs(agent: Agent, search_path: str | None, stand_ins: Mapping[str, str]) -> list[str]:
    """A hook that hides its errors lets every call through when it lacks a program, and no answer shows why."""
    hooks = [hook for hook in agent.hooks if hook.event != agent.result_event and hook.name not in stand_ins]
    if not hooks:
        return []
    # Imported here, because every worker pays for what the engine imports.
    from govbench.guards.agents.hook_needs import HookNeeds

    needs = HookNeeds()
    needs.add(hooks, agent.project.root)
    lacking = needs.lacking(agent.env.get("PATH") or search_path)
    return [
        f"has a hook that calls {name}, which is not installed here, so its verdicts may be wrong." for name in lacking
    ]


def _stand_ins(project: Project, privacy: Privacy) -> dict[str, str]:
    """Returns, for each string that only the project's private files have, what baselines and reports say instead."""
    stand_ins = {}
    public = ""
    for name in project.names_read:
        path = (project.root / name).resolve()
        text = project.files.read_text(path) or ""
        if not privacy.why_private(path):
            public += text
            continue
        for number, quoted in enumerate(_STRING.findall(text), 1):
            stand_ins[quoted] = f"(string {number} of {privacy.name_of(path)})"
    return {_unquoted(quoted): words for quoted, words in stand_ins.items() if quoted not in public}


def _unquoted(quoted: str) -> str:
    with suppress(ValueError):
        return str(json.loads(quoted))
    return quoted[1:-1]


def _masked(text: str, stand_ins: Mapping[str, str]) -> str:
    # A plain word, such as a key or an event's name, is no secret.
    secrets = [each for each in stand_ins if len(each) >= _SHORTEST_SECRET and not each.isalpha() and each in text]
    pattern = "|".join(map(re.escape, sorted(secrets, key=len, reverse=True)))
    return re.sub(pattern, lambda match: stand_ins[match[0]], text) if secrets else text


def _words_of(hook: Hook, project: Path) -> list[str]:
    """Returns the words of a hook's command, with its folders filled in, as far as a shell is not needed."""
    if list(hook.argv[1:2]) != ["-c"] or len(hook.argv) != 3:
        return list(hook.argv)
    line = _REPOSITORY_ROOT.sub("${GIT_PROJECT_DIR}", hook.argv[2])
    lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        words = line.split()
    return [_filled(word, hook, project) for word in words]


def _filled(word: str, hook: Hook, project: Path) -> str:
    word = _PROJECT_VARIABLE.sub(lambda _: str(project), word)
    for name, value in hook.env.items():
        word = word.replace(f"${{{name}}}", value).replace(f"${name}", value)
    from_the_hooks_folder = os.path.join(hook.folder or project, word)
    is_elsewhere = os.path.isfile(from_the_hooks_folder) and not os.path.isfile(word)
    return from_the_hooks_folder if is_elsewhere else word


class ProjectKind(AgentKind, frozen=True, kw_only=True):
    """Is the base of the kinds that measure all of a project's files for one agent. The first field is its folder."""

    files: ClassVar[Sequence[str]]
    """The files and folders that show that a project is set up for the agent."""
    grant_files: ClassVar[Sequence[str]] = ()
    """Those that only grant something, which no replay shows."""

    def agent_in(self, project: Project) -> Agent:
        """Returns the agent, having loaded the project."""
        raise NotImplementedError

    def only_defaults(self) -> Kind | None:
        """Returns the agent as it is without the project's files, if its own prompts are measured."""
        return None

    def agent_at(self, folder: Path) -> Agent:
        """Returns the agent, like `load`, though the project may have none of its files."""
        return self.agent_in(Project(folder / self._project_folder, Checkout()))

    def from_settings(self, name: str) -> str:
        """Returns the name of one of the project's files as a path from the settings' folder."""
        return os.path.normpath(os.path.join(self._project_folder, name))

    def changed_grants(self, before: Path, after: Path) -> Iterable[GrantChange]:
        from govbench.guards.agents.grants.compare import changes_between, with_dropped_files
        from govbench.guards.agents.grants.hooks import hook_changes

        old, new = self.agent_at(before), self.agent_at(after)
        changes = [*hook_changes(old, new), *changes_between(self.declarations_of(old), self.declarations_of(new))]
        changes = with_dropped_files(changes, old.project, new.project)
        return [replace(change, file=self.from_settings(change.file)) for change in changes]

    def unmeasured_rulings(self, folder: Path) -> Callable[[Step], dict[str, Ruling]]:
        """Returns a function that gives, by file, the rulings on a call that no replay shows, such as a skill's."""
        from govbench.guards.agents.grants.access import unmeasured_rulings

        agent = self.agent_at(folder)
        return partial(unmeasured_rulings, agent, self.declarations_of(agent))

    @property
    def _project_folder(self) -> str:
        return str(getattr(self, self.__struct_fields__[0]))

    def load(self, folder: Path, files: Files) -> Agent:
        project = Project(folder / self._project_folder, files)
        agent = self.agent_in(project)
        if not project.names_read and not any(os.path.exists(project.root / name) for name in self.grant_files):
            raise GovbenchError(
                f"{os.path.relpath(project.root)}: has no {' or '.join(self.files)}, "
                f"so {agent.title} has no guard there. "
                f"'{self.__struct_fields__[0]}' names the project's folder, such as '.'."
            )
        return agent

    def usual_files(self) -> Sequence[str]:
        return [os.path.join(self._project_folder, name) for name in self.files]

    @classmethod
    def layer_found(cls, folder: Path, named_file: Path | None) -> dict[str, Any] | None:
        layer = {cls.__struct_fields__[0]: os.curdir}
        if named_file:
            return layer if any(map(named_file.is_relative_to, (*cls.files, *cls.grant_files))) else None
        if not any(os.path.exists(folder / name) for name in (*cls.files, *cls.grant_files)):
            return None
        # A file that can't be read is found all the same, so that its mistake is shown.
        with suppress(GovbenchError):
            kind = cls(*layer.values())
            agent = kind.agent_at(folder)
            has_own_files = any(os.path.exists(folder / name) for name in cls.files)
            if not (has_own_files and (agent.hooks or agent.project.notices)) and kind.declarations_of(agent).is_empty:
                return None
        return layer
