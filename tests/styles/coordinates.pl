% The named-crates task on coordinates: the map is arithmetic, and an action names only a direction.

primitive_action(move(_)).
primitive_action(push(_)).

delta(n, 0, 1).
delta(s, 0, -1).
delta(e, 1, 0).
delta(w, -1, 0).

wall(3, 4).

inside(X, Y) :- X >= 1, X =< 3, Y >= 1, Y =< 4, \+ wall(X, Y).

ahead(D, X, Y, X1, Y1) :- delta(D, DX, DY), X1 is X + DX, Y1 is Y + DY.

poss(move(D), S) :-
    player(X, Y, S),
    ahead(D, X, Y, X1, Y1),
    inside(X1, Y1),
    \+ block(_, X1, Y1, S).
poss(push(D), S) :-
    player(X, Y, S),
    ahead(D, X, Y, X1, Y1),
    block(_, X1, Y1, S),
    ahead(D, X1, Y1, X2, Y2),
    inside(X2, Y2),
    \+ block(_, X2, Y2, S).

player(3, 2, s0).
player(X, Y, do(A, S)) :-
    player(X0, Y0, S),
    ( A = move(D) ; A = push(D) ),
    ahead(D, X0, Y0, X, Y).

block(a, 2, 3, s0).
block(b, 2, 2, s0).
block(c, 2, 1, s0).
block(B, X, Y, do(A, S)) :-
    block(B, X0, Y0, S),
    (   A = push(D), faces(D, X0, Y0, S), ahead(D, X0, Y0, X, Y)
    ;   \+ ( A = push(D), faces(D, X0, Y0, S) ), X = X0, Y = Y0
    ).

faces(D, X, Y, S) :- player(PX, PY, S), ahead(D, PX, PY, X, Y).

goal(S) :- block(a, 1, 2, S), block(b, 1, 3, S), block(c, 1, 1, S).
