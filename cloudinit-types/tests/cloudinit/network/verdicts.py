"""Prints cloud-init's objections to each network-config in this folder, as JSON. It runs inside the rig.

`schema` is what `cloud-init schema --schema-type network-config` says, and `state` what stops
cloud-init from reading the document when it does not hand it to netplan.
"""

import contextlib
import glob
import io
import json
import logging
import os
from collections.abc import Callable

import cloudinit.net.netplan  # type: ignore[import-not-found]  # noqa: F401 (loaded once, and not in each process)
import yaml
from cloudinit.config import schema  # type: ignore[import-not-found]
from cloudinit.net import network_state


def by_schema(path: str) -> None:
    kind = schema.SchemaType.NETWORK_CONFIG
    if not schema.validate_cloudconfig_file(path, schema.get_schema(kind), kind):
        raise ValueError("not judged")


def by_state(path: str) -> None:
    with open(path) as text:
        config = yaml.safe_load(text)
    network_state.parse_net_config_data(config.get("network", config), skip_broken=False)


def objection(judge: Callable[[str], None], path: str) -> str | None:
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            judge(path)
    except Exception as error:  # noqa: BLE001 (any exception is an objection)
        return f"{type(error).__name__}: {error}"
    return None


def apart(judge: Callable[[str], None], path: str) -> str | None:
    """Judges in a process of its own, since netplan's parser crashes on some faults."""
    reader, writer = os.pipe()
    if os.fork() == 0:
        os.write(writer, json.dumps(objection(judge, path)).encode())
        os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as answer:
        verdict: str | None = json.loads(answer.read() or '"crashed"')
    os.wait()
    return verdict


logging.disable()
verdicts = {}
for path in glob.glob("*.yaml"):
    verdicts[path] = {"schema": apart(by_schema, path), "state": objection(by_state, path)}
print(json.dumps(verdicts))
