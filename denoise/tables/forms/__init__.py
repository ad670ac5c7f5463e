"""The forms that a table may be written in: <table>, repeated markup, plain text and XML."""
