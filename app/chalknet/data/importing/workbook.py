"""Opening the workbooks that are zipped XML: xlsx and ods."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.parsers import expat

import python_calamine as calamine

from chalknet import limits
from chalknet.data.importing.extent import OdsExtent, XlsxExtent
from chalknet.data.importing.layout import UNCOMPUTED
from chalknet.data.importing.sheet import Sheet, Workbook
from chalknet.refusals import Refusal, TooLarge

# A program that writes a formula does not work it out. The reader would give such a cell as empty.
_XLSX_UNCOMPUTED = re.compile(
    rb'<c (?![^<>]*t="str")[^<>]*?(r="\w+")[^<>]*><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)
_XLSX_MARKED = rb'<c \1 t="str"><v>' + UNCOMPUTED.encode() + b"</v></c>"


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the reader's Rust, such as on an absurd duration, is no Exception and has no importable class.
        if isinstance(error, calamine.CalamineError | OverflowError) or type(error).__name__ == "PanicException":
            raise Refusal("file", "broken_workbook") from None
        raise


def open_zipped(content: bytes) -> Workbook:
    checked, extent = _checked_copy(content)
    with _refusing_damage():
        book = calamine.CalamineWorkbook.from_filelike(checked)
    sheets = {about.name: about for about in book.sheets_metadata if about.typ == calamine.SheetTypeEnum.WorkSheet}

    def sheet(name: str) -> Sheet:
        with _refusing_damage():
            if isinstance(extent, OdsExtent):
                page, merged = book.get_sheet_by_name(name, load_merged_cells=False), extent.merged.get(name, [])
            else:
                page = book.get_sheet_by_name(name, load_merged_cells=extent.has_merged_cells)
                merged = page.merged_cell_ranges if extent.has_merged_cells else []
            visible = sheets[name].visible == calamine.SheetVisibleEnum.Visible
            return Sheet(page.to_python(), page.start or (0, 0), merged, visible)

    return Workbook(tuple(sheets), sheet)


def _checked_copy(content: bytes) -> tuple[io.BytesIO, XlsxExtent | OdsExtent]:
    """The workbook's XML, packed anew once it is measured, so that the reader meets nothing that was not."""
    copy = io.BytesIO()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(copy, "w") as target:
            parts = {part.filename: part for part in source.infolist()}
            extent: XlsxExtent | OdsExtent
            if "xl/workbook.xml" in parts:
                extent, names = XlsxExtent(), [name for name in parts if name.endswith((".xml", ".rels"))]
            elif "content.xml" in parts:
                extent, names = OdsExtent(), ["mimetype", "META-INF/manifest.xml", "content.xml"]
            else:
                raise Refusal("file", "not_a_table")
            if sum(parts[name].file_size for name in names) > limits.UNPACKED_BYTES:
                raise TooLarge("file", "unpacks_too_large", limit=limits.UNPACKED_BYTES // 1_000_000)
            for name in names:
                if parts[name].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise Refusal("file", "broken_workbook")
                with source.open(parts[name]) as stream:
                    part = stream.read(parts[name].file_size)
                if b"<f" in part:
                    part = _XLSX_UNCOMPUTED.sub(_XLSX_MARKED, part)
                if name != "mimetype":
                    extent.measure(part)
                target.writestr(name, part)
    except Refusal:
        raise
    except (zipfile.BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, RuntimeError, ValueError):
        raise Refusal("file", "broken_workbook") from None
    copy.seek(0)
    return copy, extent
