[M2] (hashlife 0.1.0)
#R MAPAAD//w
#G 6
#N Glider
#O Richard Guy
#C hashlife checkpoint v1 ead9ace5659be3668f036caa780649c5
#C The smallest spaceship: one cell diagonally every 4 generations.
$$$$$.*$..*$***$
4 1 0 0 0
5 2 0 0 0
6 0 0 0 3
