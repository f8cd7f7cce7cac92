"""What a module means, worked out once for the rules, the editor features and the commands."""
