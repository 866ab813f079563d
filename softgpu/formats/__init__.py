"""One module a format. Only this package imports the generated parsers."""
