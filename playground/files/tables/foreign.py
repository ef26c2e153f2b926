"""Recognises file formats that cannot be read, so that the error message can name them."""

from playground.limits import UserError

_UNPACK, _AS_CSV = "Unpack it first.", "Save the table as CSV."
# Up to Stata 12, a file begins with the number of its format, its byte order and a 1.
_OLD_STATA = [bytes([version, order, 1]) for version in range(102, 116) for order in (0, 1, 2)]
_SIGNATURES = {
    (b"PAR1\x15",): ("a Parquet file", _AS_CSV),
    (b"ARROW1\0", b"FEA1\0"): ("a Feather or Arrow file", _AS_CSV),
    (b"Obj\x01",): ("an Avro file", _AS_CSV),
    (b"\0\x01\0\0Standard",): ("an Access database", _AS_CSV),
    (b"MATLAB 7.3",): ("a MATLAB 7.3 file", "Save it again with save -v7."),
    (b"# Created by Octave",): ("Octave's text format", "Save it again with save -v7."),
    (b"\x89HDF",): ("an HDF5 file", _AS_CSV),
    (b"CDF\x01", b"CDF\x02"): ("a NetCDF file", _AS_CSV),
    (b"SQLite format 3",): ("an SQLite database", _AS_CSV),
    (b"RDX2\n", b"RDX3\n", b"X\n\0\0"): ("an R data file", _AS_CSV),
    (b"$FL2", b"$FL3"): ("an SPSS file", _AS_CSV),
    (b"<stata_dta>", *_OLD_STATA): ("a Stata file", _AS_CSV),
    (bytes(12) + b"\xc2\xea\x81\x60", b"HEADER RECORD*******"): ("a SAS file", _AS_CSV),
    tuple(bytes([0x80, version]) for version in range(2, 6)): (
        "a Python pickle",
        f"Opening one can run any code. {_AS_CSV}",
    ),
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"): (
        "a compressed archive",
        _UNPACK,
    ),
    (b"%PDF-",): ("a PDF document", _AS_CSV),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): ("a picture, in a binary format", "Choose a table."),
}
# These have no signature at their start. MLDemos writes bare numbers, and R compresses its files.
_SUFFIXES = {
    ".ml": "an MLDemos file",
    ".por": "an SPSS file",
    ".dbf": "a dBase file",
    ".rds": "an R data file",
    ".rda": "an R data file",
    ".rdata": "an R data file",
}


def refuse_foreign(data: bytes, suffix: str) -> None:
    named = [(_SUFFIXES[suffix.lower()], _AS_CSV)] if suffix.lower() in _SUFFIXES else []
    named += [found for signatures, found in _SIGNATURES.items() if data.startswith(signatures)]
    if named:
        raise UserError(f"This is {named[0][0]}, which cannot be read. {named[0][1]}")
