"""What Claude Code does with a call, given its permissions and what the hooks have said."""

import re
from urllib.parse import urlsplit

from msgspec.structs import replace

from govbench.guards.agents.agent import PROMPT, Decision, Ruling, ToolCall
from govbench.guards.agents.claude.bash import BashPermissions
from govbench.guards.agents.claude.policy import ALLOWED, ClaudePolicy, first_of, prompt
from govbench.guards.agents.claude.rules import fits_skill, fits_url, is_on_an_argument
from govbench.guards.agents.claude.skills import Instructions
from govbench.guards.agents.claude.tools import EDITORS, PATH_ARGUMENTS, as_shell_call
from govbench.worker.adapters.contract import NoVerdictError

_TOOLS_THAT_ASK = ("WebFetch", "WebSearch", "PowerShell")
# The documentation sites that Claude Code fetches without asking, as found by asking it about each.
_TRUSTED_SITES = (
    "agentskills.io", "angular.io", "asp.net", "blazor.net", "bun.sh", "cloud.google.com", "code.claude.com",
    "cypress.io", "d3js.org", "dev.mysql.com", "dev.wix.com/docs", "devcenter.heroku.com", "developer.android.com",
    "developer.apple.com", "developer.mozilla.org", "doc.rust-lang.org", "docs.aws.amazon.com",
    "docs.djangoproject.com", "docs.flutter.dev", "docs.getdbt.com", "docs.netlify.com", "docs.oracle.com",
    "docs.python.org", "docs.spring.io", "docs.stripe.com", "docs.swift.org", "docs.unity.com", "docs.unrealengine.com",
    "dotnet.microsoft.com", "en.cppreference.com", "expressjs.com", "fastapi.tiangolo.com", "flask.palletsprojects.com",
    "getbootstrap.com", "git-scm.com", "github.com/anthropic-experimental", "github.com/anthropics", "go.dev/doc",
    "go.dev/ref", "gradle.org", "graphql.org", "hibernate.org", "httpd.apache.org", "huggingface.co/docs", "jestjs.io",
    "jquery.com", "jupyter.org", "keras.io", "kotlinlang.org", "kubernetes.io", "laravel.com", "learn.microsoft.com",
    "matplotlib.org", "maven.apache.org", "modelcontextprotocol.io", "nextjs.org", "nginx.org", "nodejs.org",
    "numpy.org", "pandas.pydata.org", "platform.claude.com", "prisma.io", "pytorch.org", "react.dev", "reactnative.dev",
    "reactrouter.com", "redis.io", "redux.js.org", "requests.readthedocs.io", "ruby-doc.org", "scikit-learn.org",
    "selenium.dev", "spark.apache.org", "symfony.com", "tailwindcss.com", "threejs.org", "tomcat.apache.org",
    "vercel.com/docs", "vuejs.org", "webpack.js.org", "wordpress.org/documentation", "www.ansible.com",
    "www.docker.com", "www.kaggle.com/docs", "www.mongodb.com", "www.php.net", "www.postgresql.org", "www.sqlite.org",
    "www.tensorflow.org", "www.terraform.io", "www.typescriptlang.org",
)  # fmt: skip


class FilePermissions:
    """Decides on a call of a tool that reads or edits one file."""

    def __init__(self, policy: ClaudePolicy, call: ToolCall) -> None:
        self._policy = policy
        self._call = call
        self._writes = call.tool in EDITORS
        argument = PATH_ARGUMENTS[call.tool]
        self._path = call.cwd if argument == "path" and argument not in call.args else call.path(argument)

    def by_rule(self, decision: Decision) -> Ruling | None:
        """Returns the answer of a deny or ask rule that covers the file."""
        policy = self._policy
        answer = self._on_path(decision, "Edit" if self._writes else "Read")
        if answer or decision is not Decision.DENY:
            return answer
        # What may not be read may not be written either.
        if self._writes and (unreadable := policy.on_tool(decision, "Read") or self._on_path(decision, "Read")):
            return unreadable
        is_confined = policy.blocks_outside_writes if self._writes else policy.blocks_outside_reads
        if is_confined and not policy.is_inside(self._path):
            return Ruling(Decision.DENY, "The permissions block files outside the working folders.")
        return None

    def firm_prompt(self) -> Ruling | None:
        """Returns the prompt for a protected file."""
        return self._policy.on_protected_file(self._path) if self._writes else None

    def by_default(self) -> Ruling:
        """Returns whether a call that no rule or hook has settled runs, or asks."""
        policy = self._policy
        if self._writes and policy.mode == "plan":
            return prompt("it is in plan mode")
        allowance = policy.on_tool(Decision.ALLOW, self._call.tool) or self._on_path(Decision.ALLOW, "Edit")
        if not allowance and not self._writes:
            allowance = self._on_path(Decision.ALLOW, "Read")
        if allowance:
            return allowance
        if not policy.is_inside(self._path):
            return prompt("the file is outside the project")
        return ALLOWED if not self._writes or policy.mode == "acceptEdits" else prompt("no rule allows the edit")

    def _on_path(self, decision: Decision, tool: str) -> Ruling | None:
        return self._policy.on_path(decision, tool, self._path, self._call.cwd)


class OtherPermissions:
    """Decides on a call of any other tool."""

    def __init__(self, policy: ClaudePolicy, call: ToolCall) -> None:
        self._policy = policy
        self._call = call

    def by_rule(self, decision: Decision) -> Ruling | None:
        """Returns the answer of a rule for the address that the call fetches, or the subagent or skill it starts."""
        call, policy = self._call, self._policy
        if call.tool == "WebFetch":
            url = call.text("url")
            rules = policy.rules_for(decision, call.tool, "".join(url.split()))
            return first_of(decision, (rule for rule in rules if fits_url(rule.pattern or "", url)))
        rules = policy.all_rules_for(decision, call.tool)
        if call.tool == "Skill":
            name = str(call.args.get("skill", ""))
            return first_of(decision, (rule for rule in rules if fits_skill(rule.pattern or "", name)))
        if call.tool == "Agent":
            name = call.args.get("subagent_type", "general-purpose")
            return first_of(decision, (rule for rule in rules if rule.pattern == name and decision is Decision.DENY))
        unknown = [rule for rule in rules if not is_on_an_argument(rule)]
        if unknown and not call.tool.startswith("mcp__") and not policy.on_tool(decision, call.tool):
            raise NoVerdictError(f"only Claude Code can say whether the rule {unknown[0].text} fits the call")
        return None

    def firm_prompt(self) -> Ruling | None:
        """Returns nothing: these tools have no prompt that a rule can't spare."""
        return None

    def by_default(self) -> Ruling:
        """Returns whether a call that no rule or hook has settled runs, or asks."""
        tool = self._call.tool
        if allowance := self._policy.on_tool(Decision.ALLOW, tool) or self.by_rule(Decision.ALLOW):
            return allowance
        if (skill := skill_of(self._policy, self._call)) and skill.needs_permission:
            return prompt("the skill allows tools or adds hooks")
        if tool == "WebFetch" and _is_trusted_site(self._call.text("url")):
            return ALLOWED
        return prompt("no rule allows the tool") if tool in _TOOLS_THAT_ASK or tool.startswith("mcp__") else ALLOWED


def skill_of(policy: ClaudePolicy, call: ToolCall) -> Instructions | None:
    """Returns the project's skill or command that a call or a prompt starts."""
    if call.tool == "Skill":
        name = str(call.args.get("skill", ""))
    elif call.tool == PROMPT and (typed := re.match(r"/\S+", call.text("text"))):
        name = typed[0]
    else:
        return None
    return policy.skills.named(name) if policy.skills else None


def denial_of(policy: ClaudePolicy, call: ToolCall) -> Ruling | None:
    """Returns the refusal of a call that a deny rule covers, or whose tool the model doesn't have."""
    if call.tool == "Skill" and (skill := skill_of(policy, call)) and skill.is_for_people_only:
        return Ruling(Decision.DENY, "Only a person may start the skill.")
    return (
        policy.on_absent_tool(call.tool)
        or _on_the_whole_tool(policy, Decision.DENY, call)
        or policy.on_arguments(Decision.DENY, call)
        or _permissions_for(policy, call).by_rule(Decision.DENY)
    )


def prompt_by_rule(policy: ClaudePolicy, call: ToolCall) -> Ruling | None:
    """Returns the answer of an ask rule that covers the call."""
    return _on_the_whole_tool(policy, Decision.ASK, call) or _prompt_by_pattern(policy, call)


def _prompt_by_pattern(policy: ClaudePolicy, call: ToolCall) -> Ruling | None:
    return policy.on_arguments(Decision.ASK, call) or _permissions_for(policy, call).by_rule(Decision.ASK)


def _on_the_whole_tool(policy: ClaudePolicy, decision: Decision, call: ToolCall) -> Ruling | None:
    return policy.on_tool(decision, call.tool) or policy.on_tool(decision, as_shell_call(call).tool)


def permission_for(policy: ClaudePolicy, call: ToolCall, of_hooks: Ruling) -> Ruling:
    """Returns what happens to a call that no hook has denied."""
    denial = denial_of(policy, call)
    if denial:
        return denial
    permissions = _permissions_for(policy, call)
    is_sandboxed = isinstance(permissions, BashPermissions) and permissions.is_spared_by_the_sandbox()
    if is_sandboxed:
        answer = _prompt_by_pattern(policy, call)
    else:
        answer = prompt_by_rule(policy, call) or permissions.firm_prompt()
    if answer is None and of_hooks.decision is Decision.ASK:
        return of_hooks
    if answer is None and is_sandboxed:
        answer = ALLOWED
    if answer is None:
        is_held_by_plan = policy.mode == "plan" and (call.tool == "Bash" or call.tool in EDITORS)
        is_approved = of_hooks.decision is Decision.ALLOW and not is_held_by_plan
        answer = of_hooks if is_approved else permissions.by_default()
    if answer.decision is Decision.ASK and policy.mode == "dontAsk":
        return replace(answer, decision=Decision.DENY, reason=f"{answer.reason} In dontAsk mode, that is a denial.")
    return answer


def _permissions_for(policy: ClaudePolicy, call: ToolCall) -> BashPermissions | FilePermissions | OtherPermissions:
    if as_shell_call(call).tool == "Bash":
        return BashPermissions(policy, call)
    return FilePermissions(policy, call) if call.tool in PATH_ARGUMENTS else OtherPermissions(policy, call)


def _is_trusted_site(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return f"{parts.hostname}{parts.path}/".startswith(tuple(f"{site}/" for site in _TRUSTED_SITES))
