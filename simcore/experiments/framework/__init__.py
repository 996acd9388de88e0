"""What all experiments share: the request, the plan, the stopping rule, the measures and the result."""
