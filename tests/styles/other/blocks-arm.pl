% Blocks and an arm: a block that is held is nowhere, and is not clear. The shortest plan has 6 actions.

primitive_action(pickUp(_)).
primitive_action(putDown(_)).
primitive_action(stack(_, _)).
primitive_action(unstack(_, _)).

poss(pickUp(X), S) :- armEmpty(S), onTable(X, S), clear(X, S).
poss(putDown(X), S) :- holding(X, S).
poss(stack(X, Y), S) :- holding(X, S), clear(Y, S).
poss(unstack(X, Y), S) :- armEmpty(S), on(X, Y, S), clear(X, S).

on(c, a, s0).
on(X, Y, result(A, S)) :- A = stack(X, Y); on(X, Y, S), not(A = unstack(X, Y)).

onTable(a, s0).
onTable(b, s0).
onTable(X, result(A, S)) :- A = putDown(X); onTable(X, S), not(A = pickUp(X)).

clear(b, s0).
clear(c, s0).
clear(X, result(A, S)) :-
    A = putDown(X); A = stack(X, _); A = unstack(_, X);
    clear(X, S), not(A = pickUp(X)), not(A = unstack(X, _)), not(A = stack(_, X)).

holding(X, result(A, S)) :-
    A = pickUp(X); A = unstack(X, _);
    holding(X, S), not(A = putDown(X)), not(A = stack(X, _)).

armEmpty(s0).
armEmpty(result(A, S)) :-
    A = putDown(_); A = stack(_, _);
    armEmpty(S), not(A = pickUp(_)), not(A = unstack(_, _)).

goal(S) :- on(a, b, S), on(b, c, S).
