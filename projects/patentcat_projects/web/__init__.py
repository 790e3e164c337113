"""The web page and the API docs. They are served with projects off too, so nothing here imports training."""
