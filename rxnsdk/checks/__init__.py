"""Procedure to findings: what a chemist would query before running it. It is no risk assessment."""
