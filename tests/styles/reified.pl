% The named-crates task with fluents as terms: one axiom for holds/2, and tables of what each action
% adds and deletes.

primitive_action(walk(_, _)).
primitive_action(shove(_, _, _, _)).

holds(F, s0) :- initially(F).
holds(F, do(A, S)) :- adds(A, F) ; holds(F, S), \+ deletes(A, F).

adds(walk(_, To), hero(To)).
adds(shove(_, _, Mid, _), hero(Mid)).
adds(shove(Stone, _, _, To), lies(Stone, To)).

deletes(walk(From, _), hero(From)).
deletes(shove(_, From, _, _), hero(From)).
deletes(shove(Stone, _, Mid, _), lies(Stone, Mid)).

poss(walk(From, To), S) :-
    holds(hero(From), S),
    neighbour(From, _, To),
    \+ holds(lies(_, To), S).
poss(shove(Stone, From, Mid, To), S) :-
    holds(hero(From), S),
    neighbour(From, Way, Mid),
    holds(lies(Stone, Mid), S),
    neighbour(Mid, Way, To),
    \+ holds(lies(_, To), S).

square(sq(X, Y)) :- between(1, 3, X), between(1, 4, Y), sq(X, Y) \= sq(3, 4).

neighbour(P, Way, Q) :- offset(P, Way, Q), square(Q).

offset(sq(X, Y), up, sq(X, Y1)) :- succ(Y, Y1).
offset(sq(X, Y), down, sq(X, Y1)) :- succ(Y1, Y).
offset(sq(X, Y), right, sq(X1, Y)) :- succ(X, X1).
offset(sq(X, Y), left, sq(X1, Y)) :- succ(X1, X).

initially(hero(sq(3, 2))).
initially(lies(a, sq(2, 3))).
initially(lies(b, sq(2, 2))).
initially(lies(c, sq(2, 1))).

goal(S) :- holds(lies(a, sq(1, 2)), S), holds(lies(b, sq(1, 3)), S), holds(lies(c, sq(1, 1)), S).
