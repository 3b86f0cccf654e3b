"""The main window and the presenter, which wire panels to a document."""
