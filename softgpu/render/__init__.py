"""JSON, tables, CSV, Markdown and HTML."""
