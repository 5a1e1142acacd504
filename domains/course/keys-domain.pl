% Sokoban with keys: a crate can be pushed only once the agent has picked up its key.
% An instance such as keys.pl consults this file.

:- multifile connected/3, agent/2, crate/3, key/3.

% An instance gives north and east only.

connected(X, Y, south) :- connected(Y, X, north).
connected(X, Y, west) :- connected(Y, X, east).

% Actions: move(From, To), push(From, Direction) and pickup(Crate), where From is the agent's cell.

primitive_action(move(_, _)).
primitive_action(push(_, _)).
primitive_action(pickup(_)).

% Preconditions.

poss(move(From, To), S) :-
    agent(From, S),
    connected(From, To, _),
    not(crate(_, To, S)).

poss(push(From, Dir), S) :-
    agent(From, S),
    connected(From, Next, Dir),
    crate(C, Next, S),
    has_key(C, S),
    connected(Next, Beyond, Dir),
    not(crate(_, Beyond, S)).

poss(pickup(C), S) :-
    agent(X, S),
    key(C, X, S).

% Successor-state axioms. Each negation comes after the goal that binds its variables.

agent(X, result(A, S)) :-
    A = move(_, X);
    A = push(From, Dir), connected(From, X, Dir);
    agent(X, S), not(A = move(X, _)), not(A = push(X, _)).

crate(C, X, result(A, S)) :-
    A = push(From, Dir), connected(From, Next, Dir), connected(Next, X, Dir), crate(C, Next, S);
    crate(C, X, S), not((A = push(From, Dir), connected(From, X, Dir))).

% The key of crate C lies on cell X.
key(C, X, result(A, S)) :-
    key(C, X, S), not(A = pickup(C)).

has_key(C, result(A, S)) :-
    A = pickup(C);
    has_key(C, S).
