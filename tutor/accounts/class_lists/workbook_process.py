"""A program: reads a workbook on standard input, and prints its visible sheets as JSON."""

import io
import json
import sys

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum


def main(most_sheets: int, most_rows: int, most_columns: int, longest: int) -> None:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    except PasswordError:
        print(json.dumps("locked"))
        return
    shown = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
    ]
    sheets = []
    for name in shown[:most_sheets]:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end and sheet.end[0] >= most_rows:
            print(json.dumps("rows"))
            return
        rows = sheet.to_python(skip_empty_area=False)
        sheets.append([name, [[_text(c)[:longest] for c in row[:most_columns]] for row in rows]])
    print(json.dumps(sheets if len(shown) <= most_sheets else "sheets"))


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
