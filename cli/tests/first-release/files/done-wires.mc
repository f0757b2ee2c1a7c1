[M2] (hashlife 0.1.0)
#R WireWorld
#G 6
#N Glider
#O Richard Guy
#C hashlife checkpoint v1 41098cf4d3fd00b99d4e0b56c2c6799f
#C The smallest spaceship: one cell diagonally every 4 generations.
1 0 0 0 3
2 0 0 1 0
3 0 0 2 0
4 0 0 3 0
5 0 0 4 0
1 0 0 3 3
1 3 0 3 0
2 6 7 0 0
3 8 0 0 0
4 9 0 0 0
5 10 0 0 0
6 0 5 0 11
