[M2] (hashlife 0.1.0)
#R MAPAAD//w
#G 3
#N Lightweight spaceship
#O John Conway
#C Moves 2 cells west every 4 generations.
$$.*..*$*$*...*$****$
4 1 0 0 0
5 2 0 0 0
6 0 0 0 3
