"""api/openapi.yaml against the gate itself."""

import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from gardefou import Binary

API = yaml.safe_load((Path(__file__).parents[3] / "api/openapi.yaml").read_text())
EXAMPLES = API["paths"]["/v1/events"]["post"]["requestBody"]["content"]["application/json"]["examples"]
SCHEMAS = API["components"]["schemas"]


def fits(name, value):
    return Draft202012Validator({"$ref": f"#/components/schemas/{name}", "components": API["components"]}).is_valid(value)


def without(fields, name):
    return {key: value for key, value in fields.items() if key != name}


def variants(event):
    yield event
    yield from (without(event, name) for name in event)
    yield from ({**event, "run": "é" * length} for length in (1024, 1025))
    yield {**event, "failed": True, "again": True}
    if call := event.get("call"):
        yield from ({**event, "call": without(call, name)} for name in ("id", "tool"))
        yield {**event, "call": {**call, "batch": "step-1", "background": True, "fed": False}}


@pytest.mark.parametrize("name", SCHEMAS["Event"]["properties"]["event"]["enum"])
def test_the_gate_takes_what_the_schema_does(home, project, name):
    for event in variants({**EXAMPLES[name]["value"], "project": str(project)}):
        answer = json.loads(Binary(home=home).send(json.dumps(event).encode()))
        assert fits("Answer", answer)
        assert fits("Event", event) == ("error" not in answer), (event, answer)


@pytest.mark.parametrize("kind", SCHEMAS["Call"]["properties"]["kind"]["enum"])
def test_the_gate_knows_each_kind(home, project, kind):
    event = {"version": 1, "event": "decide", "run": "1", "project": str(project), "call": {"tool": "Bash", "kind": kind}}
    assert b"unknown call.kind" not in Binary(home=home).send(json.dumps(event).encode())
