"""The LLM engine: a model writes the actions as code, and grounding traces them to the text."""
