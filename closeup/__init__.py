"""CloseUp: a live search engine for the physical world."""
