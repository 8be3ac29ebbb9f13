"""Small FITS files, written without a library."""

import struct


def header(cards):
    def spelled(value):
        if isinstance(value, str):
            return f"'{value:<8}'"
        return f"{'T' if value is True else str(value).upper():>20}"

    lines = [f"{key:<8}= {spelled(value)}" for key, value in cards.items() if value is not None]
    text = "".join(line.ljust(80) for line in [*lines, "END"])
    return text.encode() + b" " * (-len(text) % 2880)


def fits(columns, **cards):
    """One table. A column's values are numbers, tuples, text or bytes of flags, and its name may
    end in ':unit'."""

    def cell(value):
        if isinstance(value, bytes):
            return f"{8 * len(value)}X", value
        if isinstance(value, str):
            return "26A", value.encode("latin-1").ljust(26)
        numbers = value if isinstance(value, tuple) else (value,)
        return f"{len(numbers)}D", struct.pack(f">{len(numbers)}d", *numbers)

    cells = [[cell(value) for value in column] for column in columns.values()]
    rows = [b"".join(packed for _, packed in row) for row in zip(*cells, strict=True)]
    table = {"XTENSION": "BINTABLE", "BITPIX": 8, "NAXIS": 2, "NAXIS1": len(rows[0])}
    table |= {"NAXIS2": len(rows), "PCOUNT": 0, "GCOUNT": 1, "TFIELDS": len(cells)}
    for n, (label, column) in enumerate(zip(columns, cells, strict=True), 1):
        name, _, unit = label.partition(":")
        table |= {f"TTYPE{n}": name, f"TFORM{n}": column[0][0], f"TUNIT{n}": unit or None}
    body = b"".join(rows)
    primary = header({"SIMPLE": True, "BITPIX": 8, "NAXIS": 0, "EXTEND": True})
    return primary + header(table | cards) + body + bytes(-len(body) % 2880)
