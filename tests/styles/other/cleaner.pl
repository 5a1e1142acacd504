% A cleaner that burns a unit of fuel for each move or sweep, and can be stranded. A room that is swept
% stays clean. The shortest plan has 9 actions.

primitive_action(go(_, _)).
primitive_action(sweep(_)).
primitive_action(refuel).

door(dock, hall).
door(hall, kitchen).
door(hall, study).

joined(X, Y) :- door(X, Y); door(Y, X).

tank(6).

poss(go(X, Y), S) :- in(X, S), joined(X, Y), fuel(N, S), N > 0.
poss(sweep(X), S) :- in(X, S), dusty(X, S), fuel(N, S), N > 0.
poss(refuel, S) :- in(dock, S), fuel(N, S), tank(Full), N < Full.

in(hall, s0).
in(X, result(A, S)) :- A = go(_, X); in(X, S), not(A = go(X, _)).

dusty(kitchen, s0).
dusty(study, s0).
dusty(X, result(A, S)) :- dusty(X, S), not(A = sweep(X)).

fuel(5, s0).
fuel(N, result(A, S)) :-
    A = refuel, tank(N);
    not(A = refuel), fuel(M, S), N is M - 1.

goal(S) :- not(dusty(_, S)), in(hall, S).
