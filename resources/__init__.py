"""Data only: lessons, themes, fonts and the icon."""
