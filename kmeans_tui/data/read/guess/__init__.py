"""Every guess about a file. The rest of the reader follows what is decided here."""
