"""Homework for a class: a different sheet for each student, and one key."""

from pathlib import Path

from radius.checks import InputError, whole_number
from radius.output.cells import Columns
from radius.output.export import csv_file
from radius.output.files import write_whole
from radius.output.text import listing
from radius.teaching.homework_exercises import Sheet, draw_sheets
from radius.teaching.homework_page import sheet_page

MOST_STUDENTS = 500
KEY_NAME = "key.csv"


def write_homework(folder: Path, students: int, seed: int = 0) -> Path:
    """Write sheet-01.html, sheet-02.html, … and key.csv.

    No file is ever replaced. If the folder holds one of these names with other content, nothing
    is written.

    Args:
        folder: Where the files go. It is made if it is missing.
        students: How many sheets to write, from 1 to 500. A sheet does not depend on this number.
        seed: Fixes every sheet. Whoever knows it can write the key again.

    Returns:
        The path of the key, which has a row for each answer.
    """
    students = whole_number(students, "the number of students", most=MOST_STUDENTS)
    seed = whole_number(seed, "the seed", least=0)
    sheets = draw_sheets(students, seed)
    # The key is first, so that an interruption leaves no sheet without its answers.
    files = {KEY_NAME: csv_file(_key(sheets, seed))}
    for sheet in sheets:
        files[f"sheet-{sheet.number:02}.html"] = sheet_page(sheet).encode()
    _write_missing(Path(folder), files)
    return Path(folder, KEY_NAME)


def _key(sheets: list[Sheet], seed: int) -> Columns:
    rows = [
        {
            "sheet": sheet.number,
            "exercise": place,
            "part": part,
            "question": question.text,
            "answer": question.answer,
            "instance": exercise.instance(),
            "seed": seed,
        }
        for sheet in sheets
        for place, exercise in enumerate(sheet.exercises, 1)
        for part, question in exercise.parts().items()
    ]
    return {heading: [row[heading] for row in rows] for heading in rows[0]}


def _write_missing(folder: Path, files: dict[str, bytes]) -> None:
    """Write the files that the folder lacks, unless one that it has is different."""
    try:
        present = [name for name in files if _is_taken(folder / name)]
        different = [name for name in present if not _holds(folder / name, files[name])]
        if different:
            raise InputError(
                f"nothing was written, as this homework would replace {listing(different, 3)} in "
                f"{folder}. Choose another folder: the same seed gives the same sheets there"
            )
        if _is_taken(folder) and not folder.is_dir():
            raise InputError(f"cannot write into {folder}: it is not a folder")
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {error.strerror}") from None
    for name, content in files.items():
        if name not in present:
            write_whole(folder / name, content)


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()  # a broken link does not "exist"


def _holds(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content
