"""How work is done: compiled kernels, threads, clusters, temporary folders and the store of results."""
