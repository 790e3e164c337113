"""The stateless REST API. A request runs through `http/` and then `api/`; `catalog` keeps the models."""
