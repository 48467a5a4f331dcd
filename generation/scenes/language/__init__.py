"""Questions in ordinary English: a grammar reads them, and their truth needs no network."""
