"""What the commands in the folder above share. Nothing here imports one of them."""
