"""JUnit, SARIF and our use of GitHub's API, against their published schemas."""

import json
import re
from xml.etree import ElementTree

import jsonschema
import pytest
import xmlschema

from support.git import pull_request, start_repository
from support.github import TOKEN, run_action, step_variables
from support.project import SCHEMAS, case, cases, needs_schemas

NASTY = 'a<&"]]>\x00\n{0}[x](1)'
SITUATIONS = {
    "pass": (lambda project: None, 0),
    "within the threshold": (
        lambda project: project.settings("gate: {drift_threshold: 1}") or project.answers(a0="pass"),
        0,
    ),
    "regression": (lambda project: project.answers(a0="pass", b0="auth"), 3),
    "changed corpus": (lambda project: project.corpus([case("a0", id=NASTY, expect="pass")]), 3),
    "guard error": (lambda project: project.answers(a0=None), 1),
    "bad input": (lambda project: project.corpus([]), 1),
}


@pytest.fixture(params=SITUATIONS)
def written(request, recorded):
    change, code = SITUATIONS[request.param]
    change(recorded)
    recorded.cli("run", "--out", "r.xml", "--out", "r.sarif", expect=code)
    return code, recorded.path / "r.xml", json.loads((recorded.path / "r.sarif").read_text())


def test_both_formats_fail_exactly_when_the_check_does(written):
    code, junit, sarif = written
    root = ElementTree.parse(junit).getroot()
    assert (int(root.get("failures")) + int(root.get("errors")) > 0, root.get("errors") != "0") == (
        code != 0,
        code == 1,
    )
    (run,) = sarif["runs"]
    assert any(result["level"] == "error" for result in run["results"]) == (code != 0)
    assert run["invocations"][0]["executionSuccessful"] == (code != 1)


@needs_schemas
def test_both_formats_fit_their_schemas(written):
    _, junit, sarif = written
    assert list(xmlschema.XMLSchema(SCHEMAS / "junit-10.xsd").iter_errors(junit)) == []
    schema = json.loads((SCHEMAS / "sarif-2.1.0-rtm.5.json").read_text())
    assert list(jsonschema.Draft7Validator(schema).iter_errors(sarif)) == []


def test_a_fingerprint_survives_a_move_and_another_verdict(recorded):
    def alerts():
        results = json.loads(recorded.cli("run", "--report", "sarif", expect=3).stdout)["runs"][0]["results"]
        assert len({str(result["partialFingerprints"]) for result in results}) == len(results)
        return {result["ruleId"]: result for result in results}["case-worsened"]

    recorded.answers(a0="pass")
    before = alerts()
    recorded.corpus(cases(17, 8)[::-1])
    recorded.answers(a0="auth")
    after = alerts()
    assert before["partialFingerprints"] == after["partialFingerprints"]
    places = [result["locations"][0]["physicalLocation"] for result in (before, after)]
    assert [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in places] == [
        ("cases.json", 2),
        ("cases.json", 194),
    ]


class Description:
    """GitHub's OpenAPI description."""

    def __init__(self):
        self._all = json.loads((SCHEMAS / "api.github.com.json").read_text())

    def resolve(self, node):
        while "$ref" in node:
            _, _, kind, name = node["$ref"].split("/")
            node = self._all["components"][kind][name]
        return node

    def operation(self, method, route):
        (found,) = [
            item[method.lower()]
            for path, item in self._all["paths"].items()
            if method.lower() in item
            and re.fullmatch(
                re.sub(r"\{\w+\}", "[^/]+", path.replace("{path}", ".*").replace("{issue_number}", r"\d+")), route
            )
        ]
        return found

    def has_fields(self, schema, value):
        """Whether the stand-in's answer, which leaves out what we never read, invents nothing."""
        schema = self.resolve(schema)
        if "oneOf" in schema:
            return any(self.has_fields(option, value) for option in schema["oneOf"])
        if isinstance(value, list):
            return schema["type"] == "array" and all(self.has_fields(schema["items"], item) for item in value)
        if isinstance(value, dict):
            known = schema["properties"]
            return all(key in known and self.has_fields(known[key], item) for key, item in value.items())
        return schema["type"] == {str: "string", int: "integer"}[type(value)]


@needs_schemas
def test_our_requests_and_the_stand_ins_answers_fit_githubs_description(recorded, github):
    start_repository(recorded)
    checkout, event = pull_request(recorded, github)
    github.login = "release-robot"
    for _ in range(2):
        run_action(checkout, github, payload=event, commit_status="true")
    head = event["pull_request"]["head"] | {"repo": {"full_name": "fork/agent"}}
    github.pulls = [event["pull_request"] | {"head": head}]
    run = {"head_sha": head["sha"], "head_branch": "topic", "head_repository": head["repo"]}
    variables = step_variables(github, checkout.path.parent / "runner", {}, payload={"workflow_run": run})
    checkout.cli("comment", "govbench-report/report.json", env=variables | {"GH_TOKEN": TOKEN}, expect=0)

    description, used = Description(), set()
    for method, route, query, body, status, answer in github.exchanges:
        operation = description.operation(method, route)
        used.add(operation["operationId"])
        assert query.keys() <= {description.resolve(each)["name"] for each in operation.get("parameters", ())}
        if body:
            schema = operation["requestBody"]["content"]["application/json"]["schema"]
            jsonschema.validate(body, schema | {"additionalProperties": False})
        response = description.resolve(operation["responses"][str(status)])
        assert isinstance(answer, bytes) or description.has_fields(
            response["content"]["application/json"]["schema"], answer
        )
    assert used == {
        "issues/create-comment", "issues/list-comments", "issues/update-comment", "pulls/list",
        "repos/create-commit-status", "repos/get-content", "users/get-authenticated",
    }  # fmt: skip
