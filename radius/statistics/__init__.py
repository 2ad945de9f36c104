"""Statistics of measured options: arrays in, arrays out. None of this is in the paper.

Most of these modules load SciPy, so they are imported only once a table has runs.
"""
