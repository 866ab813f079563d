"""The garbage collector's settings, for processes that are ours alone."""

import gc


def relax_garbage_collection() -> None:
    """Decoding makes millions of objects and few cycles, so frequent collections only cost time."""
    gc.freeze()
    gc.set_threshold(100_000, 10, 100)
