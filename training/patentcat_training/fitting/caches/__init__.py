"""What is too slow to work out again for each fold: tree edit distances and encoder vectors."""
