"""Settings from `PATENTCAT_*` environment variables. Command-line options override them."""

from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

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
    allow_no_key: bool = False
    """Whether to listen on an address other than loopback without a key."""
    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    """Names that the service is reached by, such as a proxy's, with commas between."""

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
    min_bytes_per_second: PositiveInt = 10_000
    """A body may fall `stall_seconds` behind this pace, and no more."""
    shutdown_seconds: PositiveInt = 120
    """For the requests in flight at SIGTERM."""

    @field_validator("port", mode="before")
    @classmethod
    def _ignore_service_link(cls, port: Any) -> Any:
        """Kubernetes sets PATENTCAT_PORT to `tcp://…` in each pod, if a Service is named patentcat."""
        return cls.model_fields["port"].default if str(port).startswith("tcp://") else port

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split(cls, names: Any) -> Any:
        return names.replace(",", " ").split() if isinstance(names, str) else names
