"""Reading the files of an uploaded archive, within the limits, also after it was unzipped and zipped again."""

import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import IO

from characters.transfer.archive_formats import MANIFEST
from rulesets.core import limits
from rulesets.core.file import UnreadableError

ARCHIVE_BYTES = 60_000_000
UNPACKED_BYTES = 500_000_000
MOST_FILES = 50_000
ASK_THE_HOST = "Whoever runs the server can import one of any size, with the command “musterbook import”."
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError, UnicodeError)
UTF8_FLAG = 0x800
NUMBERED_NAME = re.compile(r"(?<![^/])(\d+)-[^/]*")


class ArchiveReader:
    """The files of an archive. Unless it is `unlimited`, one that is too large as a whole is refused at once."""

    def __init__(self, file: IO[bytes], *, unlimited: bool = False) -> None:
        # `zipfile` reads the whole list of files into memory. Each entry of that list starts with these bytes.
        count = sum(block.count(b"PK\x01\x02") for block in iter(partial(file.read, 2**20), b""))
        if count > MOST_FILES and not unlimited:
            raise UnreadableError(f"This server takes archives of at most {MOST_FILES:,} files. {ASK_THE_HOST}")
        with _reporting_damage():
            self._zip = zipfile.ZipFile(file)
        members = {_read_path(member): member for member in self._zip.infolist()}
        top = _find_top(list(members))
        self._members = {
            path.removeprefix(top): member
            for path, member in members.items()
            if path.startswith(top) and not member.is_dir()
        }
        self._numbered: dict[str, list[zipfile.ZipInfo]] = {}
        for path, member in self._members.items():
            self._numbered.setdefault(_keep_numbers(path), []).append(member)
        # The tables are only for reading, and are never unpacked.
        size = sum(member.file_size for path, member in self._members.items() if not path.endswith(".csv"))
        self._room = None if unlimited else UNPACKED_BYTES
        self._require_room(size)
        self._read: set[zipfile.ZipInfo] = set()

    def check(self, path: str) -> zipfile.ZipInfo:
        """Find a file and hold it to the limits, without unpacking it."""
        path = _tidy_path(path)
        found = [self._members[path]] if path in self._members else self._numbered.get(_keep_numbers(path), [])
        if len(found) != 1:
            raise UnreadableError("The archive does not have this file.")
        [member] = found
        if member.file_size > limits.EXPORT_BYTES:
            raise UnreadableError(f"A file in an archive unpacks to at most {limits.EXPORT_BYTES // 1_000_000} MB.")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods without bound, whatever size the archive states.
            raise UnreadableError("It is compressed by a method other than ZIP's usual one.")
        return member

    def read(self, path: str) -> bytes:
        member = self.check(path)
        if member in self._read:
            # Or a small upload could ask for thousands of times its own work.
            raise UnreadableError("The archive names this file twice.")
        self._read.add(member)
        self._require_room(member.file_size)
        self._room = self._room and self._room - member.file_size
        with _reporting_damage(), self._zip.open(member) as file:
            return file.read(member.file_size)

    def _require_room(self, size: int) -> None:
        if self._room is not None and size > self._room:
            most = UNPACKED_BYTES // 1_000_000
            raise UnreadableError(f"This server takes archives that unpack to at most {most} MB. {ASK_THE_HOST}")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        raise UnreadableError("The archive is damaged, or locked with a password.") from error


def _read_path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & UTF8_FLAG:
        # macOS and `zip` write UTF-8 without saying so, which `zipfile` has then read as code page 437.
        with suppress(UnicodeError):
            path = path.encode("cp437").decode()
    return _tidy_path(path)


def _tidy_path(path: str) -> str:
    return unicodedata.normalize("NFC", path.replace("\\", "/"))


def _keep_numbers(path: str) -> str:
    """Return a path without the names after its numbers, which Windows may have written in any code page."""
    return NUMBERED_NAME.sub(r"\1-", path)


def _find_top(paths: list[str]) -> str:
    """Return the folder that the manifest is in. Zipping an archive again may put it into one."""
    tops = [path.removesuffix(MANIFEST) for path in paths if path.rpartition("/")[2] == MANIFEST]
    if not tops:
        raise UnreadableError(f"The archive has no {MANIFEST}, so it is not a Musterbook export.")
    top = min(tops, key=len)
    if not all(each.startswith(top) for each in tops):
        raise UnreadableError("The archive holds several exports. Zip and import each of them by itself.")
    return top
