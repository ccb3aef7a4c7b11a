"""Runs inside the guest: prints an engine's objection to each config of an archive, or null."""

import io
import json
import subprocess
import sys
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path


def ignition(config: Path) -> str | None:
    done = subprocess.run(["ignition-validate", config], capture_output=True, text=True)
    said = done.stdout + done.stderr
    return f"exit {done.returncode}: {said}" if done.returncode or said.strip() else None


def cloud_init(config: Path) -> str | None:
    """What `cloud-init schema` does, without a new process for each config."""
    from cloudinit.config import schema  # type: ignore[import-not-found]

    said = io.StringIO()
    try:
        with redirect_stdout(said), redirect_stderr(said):
            checked = schema.validate_cloudconfig_file(str(config), schema.get_schema())
    except (schema.SchemaValidationError, SystemExit) as error:
        return f"{error} {said.getvalue()}"
    return said.getvalue().strip() or (None if checked else "not checked")


def main(engine: str, archive: str) -> None:
    folder = Path("/run/configs")
    with tarfile.open(archive) as configs:
        configs.extractall(folder, filter="data")
    judge = ignition if engine == "ignition" else cloud_init
    json.dump([judge(config) for config in sorted(folder.iterdir())], sys.stdout)


if __name__ == "__main__":
    main(*sys.argv[1:])
