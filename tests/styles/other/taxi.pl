% A taxi in a town with one-way streets. Passengers who ride have no place, and several may wait at
% one. The shortest plan has 9 actions.

primitive_action(drive(_, _)).
primitive_action(board(_)).
primitive_action(alight(_, _)).

street(rank, market). street(market, rank).
street(market, station). street(station, market).
street(station, harbour). street(harbour, station).
street(rank, school). street(school, rank).

% These go one way only.
street(harbour, museum).
street(museum, rank).
street(school, station).

passenger(tourist).
passenger(teacher).

poss(drive(X, Y), S) :- at(taxi, X, S), street(X, Y).
poss(board(P), S) :- passenger(P), at(taxi, X, S), at(P, X, S).
poss(alight(P, X), S) :- riding(P, S), at(taxi, X, S).

at(taxi, rank, s0).
at(tourist, station, s0).
at(teacher, market, s0).
at(Who, X, result(A, S)) :-
    A = drive(_, X), Who = taxi;
    A = alight(Who, X);
    at(Who, X, S), not((A = drive(X, _), Who = taxi)), not(A = board(Who)).

riding(P, result(A, S)) :- A = board(P); riding(P, S), not(A = alight(P, _)).

goal(S) :- at(tourist, museum, S), at(teacher, rank, S).
