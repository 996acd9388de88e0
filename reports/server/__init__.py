"""`serve`: the local web server, with a file of routes for each page. The pages themselves are in `static`."""
