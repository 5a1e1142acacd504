% Right, in other words than the teacher's. They mean the same only because there is one ferry.

:- multifile route/2, ferry/2, waiting/3, aboard/2.

poss(sail(From, To), S) :- ferry(From, S), route(From, To).
poss(board(Car), S) :- ferry(Port, S), waiting(Car, Port, S), \+ aboard(_, S).
poss(land(Car), S) :- aboard(Car, S).

ferry(Port, do(A, S)) :- A = sail(_, Port) ; ferry(Port, S), A \= sail(_, _).
aboard(Car, do(A, S)) :- A = board(Car) ; aboard(Car, S), A \= land(_).
waiting(Car, Port, do(A, S)) :- A = land(Car), ferry(Port, S) ; waiting(Car, Port, S), A \= board(Car).
