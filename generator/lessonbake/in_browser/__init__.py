"""The runtime in a reader's browser tab, where a worker calls `requests.handle`."""
