"""From a file to a table."""

import os

# Polars keeps freed memory for over a second, by which time the scaled copy of the data has been
# made beside it. Without the allocator's background thread, large blocks are given back at once.
# This counts only if Polars has not been imported yet.
os.environ.setdefault("_RJEM_MALLOC_CONF", "background_thread:false,muzzy_decay_ms:0")
