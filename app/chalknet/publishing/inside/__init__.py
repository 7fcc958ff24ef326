"""What runs inside Pyodide: in a visitor's browser, and once under Deno while the site is made."""
