from collections.abc import Callable
from typing import Any, Literal

from librett._jobs import Job

version: str
gpu_backend: Literal["CUDA", "HIP"] | None
number_types: dict[str, int]

# Runs the jobs as one batch and returns their outputs.
#   reader          None for the buffer protocol, a DLPack exchange API, or a function that exports
#                   a DLPack capsule
#   allocate        makes an array like the given one, dense, with the given shape
#   current_stream  gives the address of the framework's stream on the GPU of that number
def run(
    jobs: list[Job],
    reader: object,
    allocate: Callable[[Any, tuple[int, ...]], Any] | None,
    current_stream: Callable[[int], int] | None,
    /,
) -> list[Any]: ...
