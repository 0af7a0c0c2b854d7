"""Runs liblz4 on blocks. Reads a JSON list of jobs, and prints a list of base64 outputs, null where it refuses."""

import base64
import ctypes
import json
import sys

lz4 = ctypes.CDLL("liblz4.so.1")


def run(job):
    data = base64.b64decode(job["data"])
    room = job["length"] if job["action"] == "decompress" else lz4.LZ4_compressBound(len(data))
    output = ctypes.create_string_buffer(max(room, 1))
    if job["action"] == "decompress":
        length = lz4.LZ4_decompress_safe(data, output, len(data), room)
    elif job["action"] == "compress":
        length = lz4.LZ4_compress_default(data, output, len(data), room)
    else:
        length = lz4.LZ4_compress_HC(data, output, len(data), room, 9)
    return base64.b64encode(output.raw[:length]).decode() if length >= 0 else None


json.dump([run(job) for job in json.load(sys.stdin)], sys.stdout)
