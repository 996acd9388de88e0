"""What differs from one computer to the next: files, cores, waiting for threads, and quoting for a shell."""
