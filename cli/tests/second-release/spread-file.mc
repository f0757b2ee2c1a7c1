[M2] (hashlife 0.1.0)
#R Spread
#G 8
#N Acorn
#O Charles Corderman
#C hashlife checkpoint v2 02f564a8d6a2f9922faaf4d5cc9a00bd
#C Seven cells that settle at generation 5206, as 633 cells.
1 1 1 1 1
1 0 1 1 1
2 1 2 0 0
1 1 0 1 0
2 1 4 0 0
3 3 5 0 0
4 6 0 0 0
5 7 0 0 0
6 0 0 0 8
