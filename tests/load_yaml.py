"""Reads a JSON list of YAML texts, and prints what PyYAML makes of each as a JSON list."""

import base64
import json
import sys
from typing import Any

import yaml


def load(text: str) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, ValueError) as error:
        return {"$error": str(error)}


def beyond_json(value: Any) -> dict[str, str]:
    if isinstance(value, bytes):
        return {"$bytes": base64.b64encode(value).decode()}
    return {"$timestamp": value.isoformat()}


if __name__ == "__main__":
    json.dump([load(text) for text in json.load(sys.stdin.buffer)], sys.stdout, default=beyond_json)
