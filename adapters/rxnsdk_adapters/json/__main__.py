"""Prints the plan's JSON Schema."""

import json

from rxnsdk_adapters.json import schema

print(json.dumps(schema(), indent=1))
