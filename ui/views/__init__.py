"""Says what each view shows, as a Sheet. Nothing here knows Qt."""
