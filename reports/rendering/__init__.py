"""Turn a document into terminal text, plots or an HTML page."""
