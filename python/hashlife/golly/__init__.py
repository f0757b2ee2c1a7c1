"""Runs Golly's Python scripts: `python -m hashlife.golly SCRIPT`.

A script imports the module `golly`, which exists only while it runs. `_script` builds it from the
functions that the modules beside it list in `__all__`. Their names and arguments are Golly's.
"""
