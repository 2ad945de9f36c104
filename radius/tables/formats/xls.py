"""Excel's old format, which is recognised only to say what to do."""

from radius.checks import InputError
from radius.tables.formats import Hints, file_format
from radius.tables.table import Table


@file_format(lambda data: data.startswith(b"\xd0\xcf\x11\xe0"))
def refuse_xls(data: bytes, hints: Hints) -> Table:
    """Refuse the file."""
    raise InputError(
        "this is an old .xls or a password-protected workbook: save it as .xlsx or CSV"
    )
