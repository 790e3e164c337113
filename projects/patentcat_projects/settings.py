"""The service's settings, with those of projects."""

import ipaddress
from pathlib import Path

import platformdirs
from pydantic import PositiveInt

from patentcat.settings import ServiceSettings

_OFF = ("off", "no", "none", "false", "0")
"""Whoever writes any of these wants nothing stored, and no folder of that name."""


class ProjectSettings(ServiceSettings):
    projects: str | None = None
    """The folder of projects, or `off`."""
    max_projects: PositiveInt = 200
    max_project_patents: PositiveInt = 500_000
    max_project_bytes: PositiveInt = 4 << 30
    """On disk, for one project. Past this or the next limit, files are refused and labels are still saved."""
    max_projects_bytes: PositiveInt = 50 << 30
    """On disk, for all projects together."""

    @property
    def projects_folder(self) -> Path | None:
        """None if projects are off. Unless a folder is named, they are off where strangers could read them."""
        if self.projects is not None:
            return None if self.projects.strip().lower() in _OFF else Path(self.projects).expanduser().absolute()
        if self.api_key or _is_loopback(self.host):
            return platformdirs.user_data_path("patentcat") / "projects"
        return None


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
