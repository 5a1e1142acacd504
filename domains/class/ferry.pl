% The teacher's solution: a ferry carries one car at a time between ports.

:- multifile route/2, ferry/2, waiting/3, aboard/2.

poss(sail(From, To), S) :- ferry(From, S), route(From, To).
poss(board(Car), S) :- ferry(Port, S), waiting(Car, Port, S), \+ aboard(_, S).
poss(land(Car), S) :- aboard(Car, S).

ferry(Port, do(A, S)) :- A = sail(_, Port) ; ferry(Port, S), A \= sail(Port, _).
aboard(Car, do(A, S)) :- A = board(Car) ; aboard(Car, S), A \= land(Car).
waiting(Car, Port, do(A, S)) :- A = land(Car), ferry(Port, S) ; waiting(Car, Port, S), A \= board(Car).

% What a well-formed instance is. A proof may assume these.

invariant(one_ferry, S) :- ferry(_, S), \+ ( ferry(P, S), ferry(Q, S), P \= Q ).
invariant(one_car_aboard, S) :- \+ ( aboard(C, S), aboard(D, S), C \= D ).
invariant(one_place, S) :- \+ ( waiting(C, P, S), ( aboard(C, S) ; waiting(C, Q, S), P \= Q ) ).
