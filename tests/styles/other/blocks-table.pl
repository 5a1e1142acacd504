% Blocks on a table that holds many and is always clear. The shortest plan has 3 actions.

primitive_action(move(_, _, _)).

block(a).
block(b).
block(c).

poss(move(B, From, To), S) :-
    block(B), clear(B, S), on(B, From, S),
    clear(To, S), not(To = B), not(To = From).

on(a, table, s0).
on(b, table, s0).
on(c, a, s0).
on(B, X, result(A, S)) :-
    A = move(B, _, X);
    on(B, X, S), not(A = move(B, X, _)).

clear(table, _).
clear(b, s0).
clear(c, s0).
clear(B, result(A, S)) :-
    A = move(_, B, _), block(B);
    clear(B, S), block(B), not(A = move(_, _, B)).

goal(S) :- on(a, b, S), on(b, c, S).
