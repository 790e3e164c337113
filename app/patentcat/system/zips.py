"""What `zipfile` raises for an archive that is cut off, garbled, locked or packed by a method that it lacks."""

import lzma
import zipfile
import zlib

ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)
