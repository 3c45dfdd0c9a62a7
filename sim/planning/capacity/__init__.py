"""`sim capacity`: the highest rate that holds."""
