"""What runs a network. Imported on demand, since PyTorch is slow to import."""
