"""What a GPU's driver makes of each module, by its own statistics."""
