module example.com/mysweep

go 1.26.0

require rlsweep v0.0.0

replace rlsweep => ../..
