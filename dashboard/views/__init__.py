"""The pages, and the larger parts of them."""
