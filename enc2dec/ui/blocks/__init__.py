"""The Blocks tab of Shifting."""
