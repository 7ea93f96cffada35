"""Extraction over many texts or documents, on one machine or on Ray."""
