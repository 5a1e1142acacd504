% The ferry takes any number of cars.

:- multifile route/2, ferry/2, waiting/3, aboard/2.

poss(sail(From, To), S) :- ferry(From, S), route(From, To).
poss(board(Car), S) :- ferry(Port, S), waiting(Car, Port, S).
poss(land(Car), S) :- aboard(Car, S).

ferry(Port, do(A, S)) :- A = sail(_, Port) ; ferry(Port, S), A \= sail(Port, _).
aboard(Car, do(A, S)) :- A = board(Car) ; aboard(Car, S), A \= land(Car).
waiting(Car, Port, do(A, S)) :- A = land(Car), ferry(Port, S) ; waiting(Car, Port, S), A \= board(Car).
