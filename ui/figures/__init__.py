"""Figures as files: PNG, SVG, PDF and PowerPoint."""
