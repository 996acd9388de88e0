"""What all experiments share: their description, options, plan, stopping rule and measures."""
