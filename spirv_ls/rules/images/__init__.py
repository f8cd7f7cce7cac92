"""Rules about image types, and the instructions that sample, read, write and query images."""
