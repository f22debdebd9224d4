"""One trainer for all models, driven by recipes."""
