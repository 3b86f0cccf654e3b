"""All that a person sees or types."""
