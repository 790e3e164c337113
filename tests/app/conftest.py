import pytest


@pytest.fixture
def save(tmp_path):
    """Writes text, bytes or sheets (`{"name": rows}`) to a file, and returns its path."""

    def save(content, name="export.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, dict):
            import openpyxl

            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                sheet = book.create_sheet(title)
                for row in rows:
                    sheet.append(row)
            book.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
