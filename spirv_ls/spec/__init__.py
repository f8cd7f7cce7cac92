"""What SPIR-V is: opcodes, operand kinds, extended sets and targets. Knows nothing of text."""
