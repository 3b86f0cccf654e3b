"""Builds an ONNX graph straight from safetensors."""
