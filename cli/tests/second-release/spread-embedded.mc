[M2] (hashlife 0.1.0)
#R Spread
#G 8
#C hashlife checkpoint v2 ec9d76b55fe1f3bb1302b15827c61ceb
#@ @RULE Spread
#@ @TABLE
#@ n_states:2
#@ neighborhood:vonNeumann
#@ symmetries:permute
#@ 0,1,1,0,0,1
#@ 1,0,0,0,0,0
#@ @COLORS
#@ 1 255 255 0
1 0 0 1 1
2 0 0 1 1
3 0 0 2 0
4 0 0 3 0
5 0 0 4 0
1 1 1 1 1
2 6 6 0 0
3 7 0 0 0
4 8 0 0 0
5 9 0 0 0
6 0 5 0 10
