"""Other spellings of shell lines, SQL, URLs, paths and text that keep the meaning."""
