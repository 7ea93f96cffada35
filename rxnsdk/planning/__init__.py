"""Procedure to Plan: the scale, the stocks, and who does each step.

Each reaction is read once (`outline`), drafted alone on a virtual bench until it fits
(`drafting`, `scaling`), and then joined with the others (`stocks`, `strokes`, `merging`).
"""
