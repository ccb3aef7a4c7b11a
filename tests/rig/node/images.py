"""images.py PROGRAMS OUT: packs local programs as the container images that the kubeadm in PROGRAMS asks for."""

import hashlib
import io
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

# kubeadm chooses etcd's flags by this tag, so a spec has to name it.
ETCD_TAG = "3.5.16-0"
# Some of conda-forge's programs name the loader, although `ldd` calls them static.
LOADER = "/lib64/ld-linux-x86-64.so.2"


def output(*argv: str | Path) -> str:
    return subprocess.run(argv, stdout=subprocess.PIPE, text=True, check=True).stdout


def layer_of(program: Path) -> bytes:
    # `ldd` fails for a program that needs no library.
    needed = subprocess.run(["ldd", program], capture_output=True, text=True, check=False).stdout
    layer = io.BytesIO()
    with tarfile.open(fileobj=layer, mode="w", dereference=True) as tar:
        tar.add(program, f"usr/local/bin/{program.name}")
        for library in sorted({LOADER, *re.findall(r"(/\S+) \(0x", needed)}):
            tar.add(library, library[1:])
    return layer.getvalue()


def write_image(path: Path, reference: str, program: Path, *arguments: str) -> None:
    """Writes an image in the form of `docker save`."""
    layer = layer_of(program)
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Env": ["PATH=/usr/local/bin"], "Entrypoint": [program.name, *arguments]},
        "rootfs": {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(layer).hexdigest()}"]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [reference], "Layers": ["layer.tar"]}]
    files = {"layer.tar": layer, "config.json": json.dumps(config).encode(), "manifest.json": json.dumps(manifest).encode()}
    with tarfile.open(path, "w") as tar:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            tar.addfile(info, io.BytesIO(data))


def main() -> None:
    programs, out = map(Path, sys.argv[1:])
    kubeadm = programs / "kubeadm"
    version = output(kubeadm, "version", "--output=short").strip()
    for reference in output(kubeadm, "config", "images", "list", f"--kubernetes-version={version}").split():
        repository = reference.rpartition(":")[0]
        name = repository.rpartition("/")[2]
        path = out / f"{name}.tar"
        if name in ("kube-apiserver", "kube-controller-manager", "kube-scheduler"):
            write_image(path, reference, programs / name)
        elif name == "etcd":
            write_image(path, f"{repository}:{ETCD_TAG}", Path("/usr/bin/etcd"))
        else:
            # pause only has to wait. CoreDNS and kube-proxy never run, but kubeadm would try to pull them.
            write_image(path, reference, Path("/usr/bin/sleep"), "infinity")


if __name__ == "__main__":
    main()
