"""Prediction with a language model: the prompt, the models and the checks on their replies."""
