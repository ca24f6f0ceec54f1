"""Reading and writing solutions. The registry lists the notations, and `answers` picks one."""
