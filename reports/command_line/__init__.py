"""The commands of `canasta-sim`, and the options and printing that they share."""
