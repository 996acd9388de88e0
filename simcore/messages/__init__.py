"""What the user is told: errors, the pieces of their wording, and reports of progress."""
