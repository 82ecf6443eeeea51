"""Each module here is imported from the folder above. Only outside programs use them."""
