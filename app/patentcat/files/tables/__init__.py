"""What every file is read as: tables of named columns, within limits."""
