% A push leaves the agent where it was, as well as on the next cell.

:- multifile connected/3, agent/2, crate/3, target/2.

connected(X, Y, south) :- connected(Y, X, north).
connected(X, Y, west) :- connected(Y, X, east).

primitive_action(move(_, _)).
primitive_action(push(_, _)).

poss(move(From, To), S) :-
    agent(From, S),
    connected(From, To, _),
    not(crate(_, To, S)).

poss(push(From, Dir), S) :-
    agent(From, S),
    connected(From, Next, Dir),
    crate(_, Next, S),
    connected(Next, Beyond, Dir),
    not(crate(_, Beyond, S)).

agent(X, result(A, S)) :-
    A = move(_, X);
    A = push(From, Dir), connected(From, X, Dir);
    agent(X, S), not(A = move(X, _)).

crate(C, X, result(A, S)) :-
    A = push(From, Dir), connected(From, Next, Dir), connected(Next, X, Dir), crate(C, Next, S);
    crate(C, X, S), not((A = push(From, Dir), connected(From, X, Dir))).

goal(S) :- not((crate(C, X, S), not(target(C, X)))).
