"""A person's labels, as files hold them."""
