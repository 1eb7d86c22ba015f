"""Readers and writers for .npy and PNG that share no code with tic's, to check it against."""

import ast
import struct
import zlib

STRUCT_CODES = {"b1": "?", "u1": "B", "i4": "i", "i8": "q", "f2": "e", "f4": "f", "f8": "d"}
PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
PNG_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
ADAM7_PASSES = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]


def npy(dtype, shape, values, version=1, fortran_order=False):
    """`values` is a flat list in the file's order, or the data's bytes."""
    if not isinstance(values, bytes):
        order = ">" if dtype[0] == ">" else "<"
        values = struct.pack(f"{order}{len(values)}{STRUCT_CODES[dtype[1:]]}", *values)
    text = repr({"descr": dtype, "fortran_order": fortran_order, "shape": shape}) + "\n"
    header = text.encode("latin-1" if version < 3 else "utf-8")
    size = struct.pack("<H" if version == 1 else "<I", len(header))
    return b"\x93NUMPY" + bytes([version, 0]) + size + header + values


def read_npy(path):
    """Gives the dtype, the shape, and a flat list of values, or their bytes for a structured dtype."""
    file = path.read_bytes()
    assert file[:8] == b"\x93NUMPY\x01\x00"
    start = 10 + struct.unpack_from("<H", file, 8)[0]
    assert start % 64 == 0 and file[start - 1 : start] == b"\n"
    header = ast.literal_eval(file[10:start].decode())
    assert header["fortran_order"] is False
    dtype, values = header["descr"], file[start:]
    if isinstance(dtype, str):
        values = [value for (value,) in struct.iter_unpack("<" + STRUCT_CODES[dtype[1:]], values)]
    return dtype, header["shape"], values


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(rows, channels, depth=8, palette=b"", transparency=b"", interlaced=False):
    """Each row is a flat list of samples."""
    width, lines = len(rows[0]) // channels, b""
    for left, top, across, down in ADAM7_PASSES if interlaced else [(0, 0, 1, 1)]:
        for row in rows[top::down] if left < width else []:
            samples = [row[x * channels + c] for x in range(left, width, across) for c in range(channels)]
            bits = "".join(f"{sample:0{depth}b}" for sample in samples)
            lines += b"\0" + bytes(int(bits[at : at + 8].ljust(8, "0"), 2) for at in range(0, len(bits), 8))
    colour_type = 3 if palette else PNG_COLOUR_TYPES[channels]
    chunks = {
        b"IHDR": struct.pack(">IIBBBBB", width, len(rows), depth, colour_type, 0, 0, interlaced),
        b"PLTE": palette,
        b"tRNS": transparency,
        b"IDAT": zlib.compress(lines),
    }
    body = b"".join(chunk(kind, data) for kind, data in chunks.items() if data)
    return PNG_SIGNATURE + body + chunk(b"IEND", b"")


def predict(filter_type, left, above, corner):
    paeth = min((left, above, corner), key=lambda value: abs(left + above - corner - value))
    return (0, left, above, (left + above) // 2, paeth)[filter_type]


def read_png(path, depth=8):
    """Gives the number of channels and the rows of a picture, which must have this depth."""
    file = path.read_bytes()
    assert file.startswith(PNG_SIGNATURE)
    chunks, at = {}, len(PNG_SIGNATURE)
    while at < len(file):
        size, kind = struct.unpack_from(">I4s", file, at)
        chunks[kind] = chunks.get(kind, b"") + file[at + 8 : at + 8 + size]
        at += size + 12
    width, height, found_depth, colour_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    assert found_depth == depth
    channels = next(count for count, code in PNG_COLOUR_TYPES.items() if code == colour_type)

    data = iter(zlib.decompress(chunks[b"IDAT"]))
    pixel = channels * depth // 8
    rows, above = [], [0] * (pixel * (width + 1))
    for _ in range(height):
        filter_type, row = next(data), [0] * pixel
        for i in range(width * pixel):
            row.append((next(data) + predict(filter_type, row[i], above[i + pixel], above[i])) % 256)
        rows.append(
            list(struct.unpack(f">{width * channels}{'B' if depth == 8 else 'H'}", bytes(row[pixel:])))
        )
        above = row
    return channels, rows
