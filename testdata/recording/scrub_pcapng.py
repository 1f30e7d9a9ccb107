"""Removes the options that describe the capturing machine from a pcapng file written on it."""

import struct
import sys
from pathlib import Path

# Block type: (length of the fields before its options, codes of the options to remove).
PRIVATE_OPTIONS = {
    0x0A0D0D0A: (16, {2, 3}),  # section header: hardware, operating system
    1: (8, {12, 15}),  # interface description: operating system, hardware
}


def without_options(options, codes):
    kept = b""
    while options:
        code, length = struct.unpack_from("=HH", options)
        end = 4 + (length + 3) // 4 * 4
        if code not in codes:
            kept += options[:end]
        options = options[end:]
    return kept


def scrubbed_blocks(data):
    while data:
        kind, length = struct.unpack_from("=II", data)
        body, data = data[8 : length - 4], data[length:]
        if kind in PRIVATE_OPTIONS:
            fixed, codes = PRIVATE_OPTIONS[kind]
            body = body[:fixed] + without_options(body[fixed:], codes)
        total = struct.pack("=I", len(body) + 12)
        yield struct.pack("=I", kind) + total + body + total


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_bytes(b"".join(scrubbed_blocks(path.read_bytes())))
