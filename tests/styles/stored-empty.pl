% The named-crates task with a stored fluent for empty squares, and no directions: a push names three
% squares in a straight line. Squares are named as on a chessboard.

:- discontiguous man/2, box/3, empty/2.

primitive_action(step(_, _)).
primitive_action(push(_, _, _)).

poss(step(From, To), S) :- man(From, S), adjacent(From, To), empty(To, S).
poss(push(From, Mid, To), S) :- man(From, S), straight(From, Mid, To), box(_, Mid, S), empty(To, S).

man(P, result(A, S)) :-
    A = step(_, P);
    A = push(_, P, _);
    man(P, S), not(A = step(P, _)), not(A = push(P, _, _)).

box(B, P, result(A, S)) :-
    A = push(_, Mid, P), box(B, Mid, S);
    box(B, P, S), not(A = push(_, P, _)).

empty(P, result(A, S)) :-
    A = step(P, _);
    A = push(P, _, _);
    empty(P, S), not(A = step(_, P)), not(A = push(_, _, P)).

adjacent(P, Q) :- edge(P, Q); edge(Q, P).
straight(P, Q, R) :- line(P, Q, R); line(R, Q, P).

edge(a1, a2).
edge(a2, a3).
edge(a3, a4).
edge(b1, b2).
edge(b2, b3).
edge(b3, b4).
edge(c1, c2).
edge(c2, c3).
edge(a1, b1).
edge(b1, c1).
edge(a2, b2).
edge(b2, c2).
edge(a3, b3).
edge(b3, c3).
edge(a4, b4).

line(a1, a2, a3).
line(a2, a3, a4).
line(b1, b2, b3).
line(b2, b3, b4).
line(c1, c2, c3).
line(a1, b1, c1).
line(a2, b2, c2).
line(a3, b3, c3).

man(c2, s0).

box(red, b3, s0).
box(green, b2, s0).
box(blue, b1, s0).

empty(a1, s0).
empty(a2, s0).
empty(a3, s0).
empty(a4, s0).
empty(b4, s0).
empty(c1, s0).
empty(c3, s0).

goal(S) :- box(red, a2, S), box(green, a3, S), box(blue, a1, S).
