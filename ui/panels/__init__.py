"""Each panel shows a Scene and asks the document for a new one."""
