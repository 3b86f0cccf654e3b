"""Reads and writes what people bring and take: numbers, logits, tables and decks."""
