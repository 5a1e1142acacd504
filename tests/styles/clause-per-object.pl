% The named-crates task with a push action and a successor-state clause for each crate, and every
% link of the map written out both ways.

:- discontiguous on/3.

primitive_action(move(_, _)).
primitive_action(pushA(_, _)).
primitive_action(pushB(_, _)).
primitive_action(pushC(_, _)).

poss(move(X, Y), S) :- on(me, X, S), link(X, Y, _), not(on(_, Y, S)).
poss(pushA(Y, Z), S) :- on(me, X, S), link(X, Y, D), on(crateA, Y, S), link(Y, Z, D), not(on(_, Z, S)).
poss(pushB(Y, Z), S) :- on(me, X, S), link(X, Y, D), on(crateB, Y, S), link(Y, Z, D), not(on(_, Z, S)).
poss(pushC(Y, Z), S) :- on(me, X, S), link(X, Y, D), on(crateC, Y, S), link(Y, Z, D), not(on(_, Z, S)).

on(me, X, result(A, _)) :- A = move(_, X); A = pushA(X, _); A = pushB(X, _); A = pushC(X, _).
on(crateA, X, result(A, S)) :- A = pushA(_, X); on(crateA, X, S), not(A = pushA(X, _)).
on(crateB, X, result(A, S)) :- A = pushB(_, X); on(crateB, X, S), not(A = pushB(X, _)).
on(crateC, X, result(A, S)) :- A = pushC(_, X); on(crateC, X, S), not(A = pushC(X, _)).

link(p11, p12, up). link(p12, p11, down).
link(p12, p13, up). link(p13, p12, down).
link(p13, p14, up). link(p14, p13, down).
link(p21, p22, up). link(p22, p21, down).
link(p22, p23, up). link(p23, p22, down).
link(p23, p24, up). link(p24, p23, down).
link(p31, p32, up). link(p32, p31, down).
link(p32, p33, up). link(p33, p32, down).

link(p11, p21, right). link(p21, p11, left).
link(p21, p31, right). link(p31, p21, left).
link(p12, p22, right). link(p22, p12, left).
link(p22, p32, right). link(p32, p22, left).
link(p13, p23, right). link(p23, p13, left).
link(p23, p33, right). link(p33, p23, left).
link(p14, p24, right). link(p24, p14, left).

on(me, p32, s0).
on(crateA, p23, s0).
on(crateB, p22, s0).
on(crateC, p21, s0).

goal(S) :- on(crateA, p12, S), on(crateB, p13, S), on(crateC, p11, S).
