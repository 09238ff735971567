"""The benchmark: size, compile time and memory of hlslc beside its peers."""
