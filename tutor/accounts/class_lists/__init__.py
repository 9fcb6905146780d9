"""Class lists as schools have them: from bytes to a table, and from the table to names.

`sources` opens a file or pasted text. `reading.read` guesses the sheet, the columns and the rows,
takes the instructor's choices over its guesses, and asks where it is not sure. Nothing is stored.
"""
