"""Extracting, learning and explaining, as plain functions of captures and profiles."""
