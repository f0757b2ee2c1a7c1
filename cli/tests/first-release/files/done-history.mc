[M2] (hashlife 0.1.0)
#R LifeHistory
#G 6
#N Glider
#O Richard Guy
#C hashlife checkpoint v1 94ef0da965118cca5cb4a8149308e901
#C The smallest spaceship: one cell diagonally every 4 generations.
1 0 0 0 2
2 0 0 1 0
3 0 0 2 0
4 0 0 3 0
5 0 0 4 0
1 2 2 2 2
1 2 0 2 1
1 0 1 0 0
1 2 1 1 1
2 6 7 8 9
3 10 0 0 0
4 11 0 0 0
5 12 0 0 0
6 0 5 0 13
