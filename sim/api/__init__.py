"""The functions behind the commands, and the objects that they return. `sim` exports them."""
