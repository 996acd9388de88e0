"""Small, named pieces of play that any strategy can import."""
