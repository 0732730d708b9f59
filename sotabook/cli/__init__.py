"""Arguments and printing. Heavy libraries are imported inside the commands that need them."""
