"""Dynamic Resource Allocation: the devices that pods claim, and what Kueue charges for them."""
