"""`radius gallery`: draw every entry into a folder, with an index page."""

import inspect
from pathlib import Path
from textwrap import dedent

from radius.checks import InputError
from radius.figures import save
from radius.gallery.entries import OURS, PAPER, Entry
from radius.output.files import check_writable, write_whole

_OPENING = Path(__file__).with_name("opening.md").read_text(encoding="utf-8")
_PARTS = {
    "After Durand and Gagné (arXiv 1701.01095)": PAPER,
    "Beyond the paper": OURS,
}


def build_gallery(folder: Path, file_format: str = "png") -> Path:
    """Write the figures and their index, the same bytes each time. Return the index's path."""
    index = folder / "README.md"
    pictures = {
        entry: folder / f"{entry.__name__.replace('_', '-')}.{file_format}"
        for entry in [*PAPER, *OURS]
    }
    _claim(index, list(pictures.values()))
    page = [_OPENING]
    for heading, entries in _PARTS.items():
        page += [f"## {heading}\n", *(_described(entry, pictures[entry].name) for entry in entries)]
    # The index goes first, since it marks the folder as a gallery if the rest is interrupted.
    write_whole(index, "\n".join(page).encode())
    for entry, path in pictures.items():
        save(entry(), path)
    return index


def _claim(index: Path, pictures: list[Path]) -> None:
    """Make the folder, and refuse one in which files other than a gallery's would be replaced."""
    try:
        index.parent.mkdir(parents=True, exist_ok=True)
        is_gallery = index.exists() and index.read_bytes().startswith(_OPENING[:40].encode())
    except OSError as error:
        raise InputError(f"cannot use the folder {index.parent}: {error.strerror}") from None
    for path in [index, *pictures]:
        if path.exists() and not is_gallery:
            raise InputError(f"{path} is not a gallery's, and would be lost: use another folder")
        check_writable(path)


def _described(entry: Entry, name: str) -> str:
    """Take the title and caption from the entry's docstring, and the snippet from its body."""
    title, caption = inspect.cleandoc(entry.__doc__ or "").split("\n\n")
    code = dedent(inspect.getsource(entry).split('"""\n')[-1]).replace("return ", "charts = ")
    link = f"[{title}]({name})"
    picture = link if name.endswith(".pdf") else f"!{link}"
    return f"### {title.rstrip('.')}\n\n{picture}\n\n{caption}\n\n```python\n{code}```\n"
