"""Lays a Sheet out at any size, and draws it with pyqtgraph."""
