"""One module for each architecture, behind the interface in ``network``."""
