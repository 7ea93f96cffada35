"""The offline engine. `engine.py` runs its stages in order and is the place to start reading."""
