"""What `/models` says of each model."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from patentcat.bundles.format import read_manifest
from patentcat.errors import BundleError, PatentcatError
from patentcat.model.model import Model
from patentcat.service.catalog import Catalog
from patentcat.service.schemas import ModelDetails, Models, ModelSummary


def list_models(catalog: Catalog) -> Models:
    return Models(models=[_summary(catalog, name) for name in catalog.store.names()])


def describe_model(catalog: Catalog, model: Model) -> ModelDetails:
    return ModelDetails(
        **dict(_summary(catalog, model.name, model)),
        target=model.target,
        thresholds=dict(zip(model.classes, model.thresholds, strict=True)),
        learners=list(model.ensemble.members),
        recipe=model.recipe,
        data=model.data,
        scores=model.scores,
    )


def _summary(catalog: Catalog, name: str, model: Model | None = None) -> ModelSummary:
    """A model that is not in memory is described from its manifest, so that listing loads nothing."""
    faults = {version: message for (owner, version), message in catalog.faults().items() if owner == name}
    default = catalog.default
    with suppress(PatentcatError):
        default = default or catalog.store.default_model()
    reference = default if default.partition("@")[0] == name else name
    model = model or catalog.serving().get(reference)
    fields: Mapping[str, Any] = dict(model or {})
    problems, versions, pinned = [], [], None
    try:
        versions = catalog.store.versions(name)
        pinned = catalog.store.pinned(name)
        for version in [] if model else catalog.candidates(reference)[1]:
            try:
                if not fields and version not in faults:
                    fields = {**read_manifest(catalog.store.folder(name, version)), "version": version}
            except BundleError as error:
                faults[version] = str(error)
    except PatentcatError as error:
        problems.append(str(error))
    categories = dict(fields.get("categories", {}))
    return ModelSummary(
        name=name,
        version=fields.get("version"),
        classes=categories.get("names", []),
        multi_label=categories.get("multi_label", False),
        scored=bool(fields.get("scores")),
        default=default in (name, f"{name}@{fields.get('version')}"),
        versions=versions,
        pinned=pinned,
        problems=problems + [faults[version] for version in sorted(faults)],
    )
