"""What each command says: one file a command, which turns its result into a document."""
