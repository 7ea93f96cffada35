"""Text to Procedure: the offline engine, the LLM engine, patterns and documents."""
