"""One file per page: layout only. `ui.shell.PAGES` lists them."""
