"""`chalknet publish`: the app as a folder of plain files, which runs in the visitor's browser."""
