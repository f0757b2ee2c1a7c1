[M2] (hashlife 0.1.0)
#R 345/2/4
#G 5
#N Acorn
#O Charles Corderman
#C Seven cells that settle at generation 5206, as 633 cells.
1 0 0 3 0
2 0 0 1 1
1 3 3 2 2
1 1 1 0 0
2 3 0 4 0
1 0 2 0 0
2 6 0 0 0
3 0 2 5 7
4 8 0 0 0
5 9 0 0 0
6 0 0 0 10
