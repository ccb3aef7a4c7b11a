"""Reads a JSON Schema and a list of documents, and prints where each document breaks the schema."""

import json
import sys

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

schema, documents = json.load(sys.stdin)
Draft7Validator.check_schema(schema)
validator = Draft7Validator(schema)
errors = (best_match(validator.iter_errors(document)) for document in documents)
json.dump([error and f"{error.json_path}: {error.message}" for error in errors], sys.stdout)
