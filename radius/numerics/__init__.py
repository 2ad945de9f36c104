"""Small numerical tools that know nothing of options or preferences."""
