"""Reads `cargo metadata` and prints each library with no feature, and with each of its features alone."""

import json
import sys

for package in json.load(sys.stdin)["packages"]:
    if package["features"]:
        for feature in ["", *(name for name in package["features"] if name != "default")]:
            print(package["name"], feature)
