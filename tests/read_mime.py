"""Reads a JSON list of MIME messages, and prints the parts that Python's parser gives cloud-init for each."""

import email
import json
import sys
from email.message import Message


def describe(part: Message) -> dict[str, str | None]:
    # Python has ignored blanks around this value only since 3.12.8.
    if encoding := part["Content-Transfer-Encoding"]:
        part.replace_header("Content-Transfer-Encoding", encoding.strip())
    body = part.get_payload(decode=True)
    return {
        "type": part.get_content_type(),
        "filename": part.get_filename(),
        "merge": " ".join(part.get("Merge-Type", "").split()),
        "body": body.decode("latin-1") if isinstance(body, bytes) else None,
    }


def parts(text: str) -> list[dict[str, str | None]]:
    walk = email.message_from_string(text).walk()
    return [describe(part) for part in walk if part.get_content_maintype() != "multipart"]


if __name__ == "__main__":
    json.dump([parts(text) for text in json.load(sys.stdin.buffer)], sys.stdout)
