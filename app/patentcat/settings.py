"""Settings from `PATENTCAT_*` environment variables. Command-line options override them."""

from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from patentcat.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PATENTCAT_", env_ignore_empty=True)

    models: Path = Path("models")
    """The folder of bundles."""
    model: str | None = None
    """The model to use where none is named."""
    encoder_folder: Path | None = None
    """A copy of a bundle's pretrained encoder, for a machine that cannot reach the place it came from."""

    @classmethod
    def read(cls, **options: Any) -> Self:
        """The settings, with each of `options` that is not None in place of its variable."""
        try:
            return cls(**{name: value for name, value in options.items() if value is not None})
        except ValidationError as error:
            first = error.errors()[0]
            name = str(first["loc"][0])
            raise InputError(f"The setting {name} (PATENTCAT_{name.upper()}): {first['msg']}.") from None
