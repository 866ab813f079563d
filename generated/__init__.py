"""Parsers that `make gen` compiles from ksy/. Do not edit."""
