"""Settings from `PATENTCAT_*` environment variables. Command-line options override them."""

from pathlib import Path
from typing import Any, Self

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError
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


class ServiceSettings(Settings):
    """Limits on capacity hold for each worker."""

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    workers: PositiveInt = 1
    api_key: SecretStr | None = None

    max_body_bytes: PositiveInt = 32 << 20
    """Of a JSON request."""
    max_upload_bytes: PositiveInt = 256 << 20
    """Of a file that is sent from the web page."""
    max_upload_rows: PositiveInt = 200_000
    max_batch: PositiveInt = 10_000
    max_explained: PositiveInt = 200
    """Patents in a batch with `explain`."""
    max_probabilities: PositiveInt = 10_000_000
    """In one answer: patents times classes, for the model and for each learner."""
    max_codes: PositiveInt = 2_000
    max_text: PositiveInt = 5_000_000
    """Characters of one patent."""

    max_requests: PositiveInt = 512
    """In hand at once, of any size."""
    max_jobs: PositiveInt = 16
    """Large batches and uploads in hand at once."""
    max_loaded: PositiveInt = 8
    """Model versions in memory."""

    poll_seconds: PositiveFloat = 1
    """Between looks at the folder of bundles."""
    stall_seconds: PositiveFloat = 30
    """The longest pause in a request's body."""
    shutdown_seconds: PositiveInt = 120
    """For the requests in flight at SIGTERM."""
