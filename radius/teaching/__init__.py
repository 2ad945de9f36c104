"""Teaching without a server: a lesson as one web page, and homework with its key."""
