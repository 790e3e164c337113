"""What people do with a project, free of HTTP. Training code is imported only where it is called."""
