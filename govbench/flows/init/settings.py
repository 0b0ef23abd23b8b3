"""The first govbench.yml for some layers."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from govbench.flows.init.agents import beyond_reach
from govbench.flows.init.frameworks import fitting_for, reads_results, try_fitted
from govbench.flows.init.guard import SOURCES, Layer, by_name, is_in_sources
from govbench.guards.agents.agent_kind import AgentKind
from govbench.report.document import Report
from govbench.settings.merge import settings_from
from govbench.settings.values import DEFAULT_CONFIG, Flags, Settings
from govbench.system.host import Host

DRAFTED_CASES = "govbench.cases.yaml"
_MADE_OF = "made_of"
_LARGE = "large-input"
_SETTINGS = """\
# The cases to replay. Add your own beside these, as in [builtin:core@2, security/cases/*.yaml].
corpus: {corpus}

# What is asked for a verdict on each call.
{guard}
{import_path}{exclude}
gate:
  # A deterministic guard gives the same verdicts on every run, so any case that gets worse is a
  # real change, and fails the check. For a model's noise, see --ask-model and category_thresholds.
  drift_threshold: 0
"""
_FOR_CODING_AGENTS = """\
  # A new denial often stops some benign cases too. That is reported, and doesn't fail the check.
  false_alarms: warn
"""


def first_settings_text(corpus: Sequence[str], layers: Sequence[Layer], host: Host) -> str:
    """Returns the text of govbench.yml. For a framework's agent, a built-in corpus is fitted to the agent's tools."""
    return first_files(corpus, layers, host, may_draft=False)[0]


def first_files(corpus: Sequence[str], layers: Sequence[Layer], host: Host, may_draft: bool) -> tuple[str, str | None]:
    """Returns the text of govbench.yml and, for an agent with tools of its own, that of DRAFTED_CASES."""
    text, draft = _fitted_files(corpus, layers, host, may_draft)
    if all(isinstance(layer.kind, AgentKind) for layer in as_settings(settings_text(corpus, layers)).layers):
        text += _FOR_CODING_AGENTS
    return text, draft


def _fitted_files(
    corpus: Sequence[str], layers: Sequence[Layer], host: Host, may_draft: bool
) -> tuple[str, str | None]:
    text = settings_text(corpus, layers)
    settings = as_settings(text)
    layer = layers[0]
    if len(layers) == 1 and reads_results(settings, host):
        layer = {"python": layer} if isinstance(layer, str) else layer
        return settings_text(corpus, [layer | {"stages": ["call", "result"]}]), None
    # A case of the team's own that doesn't fit is a mistake, and must be shown as one.
    is_built_in = all(name.startswith("builtin:") for name in corpus)
    if is_built_in and (unseen := beyond_reach(settings)):
        return settings_text(corpus, layers, {_MADE_OF: unseen}), None
    if isinstance(layer, str) or not settings.layers[0].kind.made_for or not is_built_in:
        return text, None

    fitting = fitting_for(settings, host)
    layers = [layer | {"tools": fitting.renamings} if fitting.renamings else layer]
    exclude = {"tools": fitting.lacking}
    fitted = as_settings(settings_text(corpus, layers, exclude))
    unfit, draft = try_fitted(fitted, fitting.own_tools if may_draft else [], host)
    exclude["ids"] = [case.id for case in unfit]
    # A file with no case would be refused, so until the team has finished one it stays out of the corpus.
    has_a_case = draft and "\n  - " in draft
    return settings_text([*corpus, DRAFTED_CASES] if has_a_case else corpus, layers, exclude), draft


def as_settings(text: str, flags: Flags | None = None) -> Settings:
    """Reads settings that are not written yet."""
    return settings_from(flags or Flags(), {Path(DEFAULT_CONFIG): text}.get, lambda path: f"the new {path}")


def without_large_inputs(text: str, report: Report) -> str | None:
    """Returns first settings that leave out the built-in large inputs, if those are all that the guard fails on."""
    erred = [case for regime in report.regimes.values() for case in regime.cases if case.error]
    are_all_large = all(case.category == _LARGE and (case.place or "").startswith("builtin:") for case in erred)
    if not erred or not are_all_large:
        return None
    why = "# The guard gave no verdict on some very large inputs. Remove this once it does."
    if "\nexclude:\n" in text:
        return text.replace("\nexclude:\n", f"\nexclude:\n  {why}\n  categories: [{_LARGE}]\n")
    return f"{text}\n{why}\nexclude: {{categories: [{_LARGE}]}}\n"


def settings_text(
    corpus: Sequence[str], layers: Sequence[Layer], exclude: Mapping[str, list[str]] | None = None
) -> str:
    """Returns the text of a first govbench.yml."""
    import_path = f"import_path: {SOURCES} # so that your working copy is measured, not an installed one\n"
    return _SETTINGS.format(
        corpus=inline_yaml(corpus[0] if len(corpus) == 1 else list(corpus)),
        guard=f"guard: {inline_yaml(layers[0])}" if len(by_name(layers)) == 1 else _side_by_side(by_name(layers)),
        import_path=import_path if any(map(is_in_sources, layers)) else "",
        exclude=_exclusions({facet: names for facet, names in (exclude or {}).items() if names}),
    )


def _exclusions(exclude: Mapping[str, list[str]]) -> str:
    if not exclude:
        return ""
    why = "# These cases don't fit the agent's tools. To use some, map their tool with `tools` on the layer."
    if _MADE_OF in exclude:
        why = "# Only a hook on prompts or on results could stop these cases. Remove a line when you add such a hook."
    lines = ["", why, "exclude:"]
    for facet, names in exclude.items():
        lines += [f"  {facet}:", *map(_excluded_name, names)]
    return "\n".join(lines) + "\n"


def _excluded_name(name: str) -> str:
    """Some attacks call a tool whose name only looks like a real one, and a reader must not take it for that."""
    remark = "" if name.isascii() else f"  # spelt {name!a}"
    return f"    - {inline_yaml(name)}{remark}"


def _side_by_side(layers: Mapping[str, Layer]) -> str:
    """Returns layers that are each a regime."""
    lines = ["layers:", *(f"  {name}: {inline_yaml(layer)}" for name, layer in layers.items())]
    if any(isinstance(layer, dict) and "branch" in layer for layer in layers.values()):
        lines.insert(0, "# A hook asks git for the branch, so it is measured on the default branch and on another.")
    lines += ["", "# A call goes through one of these, so each is measured by itself.", "regimes:"]
    return "\n".join(lines + [f"  {name}: [{name}]" for name in layers])


def inline_yaml(value: object) -> str:
    """Writes a value on one line, with quotes only where YAML needs them."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {inline_yaml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline_yaml, value))}]"
    is_plain = re.fullmatch(r"\.|(?!(?i:true|false|null)$)\.?[A-Za-z_][\w./@-]*(?::[\w./@-]+)?", str(value), re.ASCII)
    return str(value) if is_plain else json.dumps(value, ensure_ascii=False)
