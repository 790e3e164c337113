"""Learning from what the categories are called and how they are described, with few labels or none."""
