"""Projects on disk: a folder each, with an SQLite database and the exports as they came."""
