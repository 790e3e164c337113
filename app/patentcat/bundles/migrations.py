"""Manifests of earlier bundle formats, converted in memory to the current one."""

from collections.abc import Callable
from typing import Any

Manifest = dict[str, Any]


def _from_1(manifest: Manifest) -> None:
    manifest["categories"] = {"names": manifest.pop("classes"), "multi_label": manifest.pop("multi_label")}


_STEPS: list[Callable[[Manifest], None]] = [_from_1]
FORMAT = len(_STEPS) + 1


def migrated(manifest: Manifest) -> Manifest:
    """Changed in place, a format at a time."""
    for step in _STEPS[int(manifest["format"]) - 1 :]:
        step(manifest)
    return manifest | {"format": FORMAT}
