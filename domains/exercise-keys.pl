% The exercise, task 3: a crate can be pushed only once the agent holds its key.
% This is a whole theory. The shortest plan has 12 actions.

primitive_action(move(_From, _To)).
primitive_action(push(_From, _Direction)).
primitive_action(pickup(_Crate)).

poss(move(From, To), S) :-
    agent(From, S),
    connected(From, To, _),
    \+ crate(_, To, S).

poss(push(From, Direction), S) :-
    agent(From, S),
    connected(From, Next, Direction),
    crate(Crate, Next, S),
    has_key(Crate, S),
    connected(Next, Beyond, Direction),
    \+ crate(_, Beyond, S).

poss(pickup(Crate), S) :-
    agent(Cell, S),
    key(Crate, Cell),
    \+ has_key(Crate, S).

agent(loc2-4, s0).
agent(Cell, do(A, S)) :-
    (   A = move(_, Cell)
    ;   A = push(From, Direction),
        connected(From, Cell, Direction)
    ;   agent(Cell, S),
        \+ A = move(Cell, _),
        \+ A = push(Cell, _)
    ).

crate(a, loc2-3, s0).
crate(b, loc2-2, s0).
crate(c, loc1-2, s0).
crate(Crate, Cell, do(A, S)) :-
    (   A = push(From, Direction),
        connected(From, Next, Direction),
        connected(Next, Cell, Direction),
        crate(Crate, Next, S)
    ;   crate(Crate, Cell, S),
        \+ ( A = push(From, Direction), connected(From, Cell, Direction) )
    ).

has_key(Crate, do(A, S)) :-
    (   A = pickup(Crate)
    ;   has_key(Crate, S)
    ).

goal(S) :-
    \+ ( crate(Crate, Cell, S), \+ target(Crate, Cell) ).

key(a, loc2-1).
key(b, loc1-3).
key(c, loc1-4).

target(a, loc3-3).
target(b, loc3-2).
target(c, loc1-1).

connected(loc1-1, loc1-2, north).
connected(loc1-2, loc1-3, north).
connected(loc1-3, loc1-4, north).
connected(loc2-1, loc2-2, north).
connected(loc2-2, loc2-3, north).
connected(loc2-3, loc2-4, north).
connected(loc3-1, loc3-2, north).
connected(loc3-2, loc3-3, north).

connected(loc1-1, loc2-1, east).
connected(loc1-2, loc2-2, east).
connected(loc1-3, loc2-3, east).
connected(loc1-4, loc2-4, east).
connected(loc2-1, loc3-1, east).
connected(loc2-2, loc3-2, east).
connected(loc2-3, loc3-3, east).

connected(From, To, south) :- connected(To, From, north).
connected(From, To, west) :- connected(To, From, east).
