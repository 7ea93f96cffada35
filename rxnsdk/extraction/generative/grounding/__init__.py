"""Trace what a model wrote to the text. `api.py` runs the stages in order."""
