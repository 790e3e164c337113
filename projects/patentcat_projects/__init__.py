"""What keeps state for people: projects, their training jobs and routes, the landscape, and the web page."""
