"""What the windows share: the document, its snapshots, settings and autosaves."""
