"""The editor's desk: the report's pages, served with the means to edit them."""
