"""Runs a stored model: its tokens, its ONNX Runtime session and its providers."""
