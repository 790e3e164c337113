"""The routes that classify patents and describe models, from JSON to JSON."""
