"""Prints cloud-init's objections to each network-config in this folder, as JSON. It runs inside the rig.

`schema` is what `cloud-init schema --schema-type network-config` says, and `state` what stops
cloud-init from reading the document when it does not hand it to netplan.
"""

import contextlib
import glob
import io
import json
import logging

import yaml
from cloudinit.config import schema
from cloudinit.net import network_state


def by_schema(path):
    kind = schema.SchemaType.NETWORK_CONFIG
    if not schema.validate_cloudconfig_file(path, schema.get_schema(kind), kind):
        raise ValueError("not judged")


def by_state(path):
    with open(path) as text:
        config = yaml.safe_load(text)
    network_state.parse_net_config_data(config.get("network", config), skip_broken=False)


def objection(judge, path):
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            judge(path)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
    return None


logging.disable()
paths = sorted(glob.glob("*.yaml"))
print(json.dumps({it: {"schema": objection(by_schema, it), "state": objection(by_state, it)} for it in paths}))
