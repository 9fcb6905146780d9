"""Files in an S3 bucket. Browsers never reach it: views check access and pass the bytes on."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from typing import IO, Any

import boto3
from boto3.exceptions import Boto3Error
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError
from django.core.files import File
from storages.backends.s3 import S3Storage

CLIENT = Config(
    s3={"addressing_style": "path"},
    signature_version="s3v4",
    proxies={},
    defaults_mode="legacy",  # "auto" asks the metadata address for the region
    connect_timeout=5,
    read_timeout=60,
    retries={"mode": "standard", "total_max_attempts": 3},
    max_pool_connections=50,
    # Not every S3 server knows the newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


@contextmanager
def _as_os_error() -> Iterator[None]:
    """So that the app treats a bucket that fails as it does a disk that fails."""
    try:
        yield
    except (Boto3Error, BotoCoreError, ClientError) as error:
        raise OSError(f"S3 storage failed: {error}") from error


class BucketStorage(S3Storage):
    def __init__(self, **options: Any) -> None:
        os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
        super().__init__(client_config=CLIENT, max_memory_size=8 * 2**20, **options)

    @cached_property
    def connection(self) -> Any:
        """One client for the process. The base class builds one a thread, so one a request."""
        session = boto3.Session(self.access_key, self.secret_key, region_name=self.region_name)
        return session.resource("s3", endpoint_url=self.endpoint_url, config=self.client_config)

    def open_range(self, name: str, part: range) -> "closing[IO[bytes]]":
        """`open` downloads the whole file, and a video player asks for many small parts."""
        with _as_os_error():
            found = self.bucket.Object(name).get(Range=f"bytes={part.start}-{part.stop - 1}")
        return closing(found["Body"])

    def check(self) -> None:
        with _as_os_error():
            self.connection.meta.client.head_bucket(Bucket=self.bucket_name)

    def exists(self, name: str) -> bool:
        with _as_os_error():
            return bool(super().exists(name))

    def delete(self, name: str) -> None:
        with _as_os_error():
            super().delete(name)

    def _open(self, name: str, mode: str = "rb") -> File:
        with _as_os_error():
            file: File = super()._open(name, mode)
            return file.open() if "r" in mode else file  # which downloads it

    def _save(self, name: str, content: File) -> str:
        with _as_os_error():
            return str(super()._save(name, content))
