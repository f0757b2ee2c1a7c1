[M2] (hashlife 0.1.0)
#R B013/S23
#G 6
#N Glider
#O Richard Guy
#C hashlife checkpoint v1 f508ea4a400742c8dbead1cc7d03b217
#C The smallest spaceship: one cell diagonally every 4 generations.
