"""Who files what, and since when: `build.analyse` counts, and `html` and `workbook` show it."""
