[M2] (hashlife 0.1.0)
#R 345/2/4
#G 6
#N Glider
#O Richard Guy
#C hashlife checkpoint v1 59e552916ff710e98500d01238a25375
#C The smallest spaceship: one cell diagonally every 4 generations.
1 0 0 0 3
1 0 0 1 1
2 0 0 1 2
1 0 0 3 0
1 0 0 1 0
2 0 0 4 5
3 0 0 3 6
4 0 0 7 0
5 0 0 8 0
1 2 0 3 1
1 2 1 0 1
1 0 1 0 0
2 10 11 0 12
1 0 1 1 1
1 2 1 2 1
2 14 15 12 12
3 13 16 0 0
1 1 0 1 0
2 18 0 0 0
3 19 0 0 0
4 17 20 0 0
5 21 0 0 0
6 0 9 0 22
