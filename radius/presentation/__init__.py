"""Results as words, tables, LaTeX and JSON, made once for every front end."""
