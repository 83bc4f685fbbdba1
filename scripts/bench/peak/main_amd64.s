#include "textflag.h"

#define FOUR(zero, a, b, c, d) \
	VFMADD231PD zero, zero, a; \
	VFMADD231PD zero, zero, b; \
	VFMADD231PD zero, zero, c; \
	VFMADD231PD zero, zero, d

// func rounds256(n int)
TEXT ·rounds256(SB), NOSPLIT, $0-8
	MOVQ n+0(FP), CX
	VZEROALL

round:
	FOUR(Y12, Y0, Y1, Y2, Y3)
	FOUR(Y12, Y4, Y5, Y6, Y7)
	FOUR(Y12, Y8, Y9, Y10, Y11)
	DECQ CX
	JNZ  round
	VZEROUPPER
	RET

// func rounds512(n int)
TEXT ·rounds512(SB), NOSPLIT, $0-8
	MOVQ n+0(FP), CX
	VZEROALL

round:
	FOUR(Z12, Z0, Z1, Z2, Z3)
	FOUR(Z12, Z4, Z5, Z6, Z7)
	FOUR(Z12, Z8, Z9, Z10, Z11)
	DECQ CX
	JNZ  round
	VZEROUPPER
	RET
