"""Writing values out: as terminal text, CSV, JSON or LaTeX, and into files."""
