"""The HTTP service. A request runs through `gate`, `routes` and `classifying`; `catalog` keeps the models."""
