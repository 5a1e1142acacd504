% The named-crates task with situations as lists of actions, effects in the heads of clauses, and no
% list of primitive actions.

:- dynamic keeperAt/2, boxAt/3.

track([r1c1, r1c2, r1c3]).
track([r2c1, r2c2, r2c3]).
track([r3c1, r3c2, r3c3]).
track([r4c1, r4c2]).
track([r1c1, r2c1, r3c1, r4c1]).
track([r1c2, r2c2, r3c2, r4c2]).
track([r1c3, r2c3, r3c3]).

lane(Cells) :- track(Cells).
lane(Cells) :- track(Backwards), reverse(Backwards, Cells).

beside(X, Y) :- lane(Cells), append(_, [X, Y | _], Cells).
aligned(X, Y, Z) :- lane(Cells), append(_, [X, Y, Z | _], Cells).

poss(go(X, Y), S) :- keeperAt(X, S), beside(X, Y), not(boxAt(_, Y, S)).
poss(slide(B, Y, Z), S) :-
    keeperAt(X, S), aligned(X, Y, Z), member(B, [b1, b2, b3]), boxAt(B, Y, S), not(boxAt(_, Z, S)).

keeperAt(r2c3, []).
keeperAt(Y, [go(_, Y) | _]).
keeperAt(Y, [slide(_, Y, _) | _]).
keeperAt(X, [A | S]) :- not(A = go(_, _)), not(A = slide(_, _, _)), keeperAt(X, S).

boxAt(b1, r3c2, []).
boxAt(b2, r2c2, []).
boxAt(b3, r1c2, []).
boxAt(B, Z, [slide(B, _, Z) | _]).
boxAt(B, Y, [A | S]) :- boxAt(B, Y, S), not(A = slide(B, Y, _)).

goal(S) :- boxAt(b1, r2c1, S), boxAt(b2, r3c1, S), boxAt(b3, r1c1, S).
