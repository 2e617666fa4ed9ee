"""What each coding agent loads, and the orders that its files give."""
