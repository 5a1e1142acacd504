% Sokoban in the situation calculus.
%
% A level adds these facts:
%
%   connected(From, To, Direction)   To is the next cell north or east of From
%   agent(Cell, s0)                  where the agent starts
%   crate(Crate, Cell, s0)           where each crate starts
%   target(Crate, Cell)              where it may end; target(_, Cell) takes any crate
%
% A situation is s0, or do(A, S): the one that follows action A in situation S.

:- multifile connected/3, target/2, agent/2, crate/3.

% The map can be walked both ways.

connected(From, To, south) :- connected(To, From, north).
connected(From, To, west) :- connected(To, From, east).

% Actions. In both, From is the agent's cell.

primitive_action(move(_From, _To)).
primitive_action(push(_From, _Direction)).

% Preconditions.

poss(move(From, To), S) :-
    agent(From, S),
    connected(From, To, _),
    \+ crate(_, To, S).

poss(push(From, Direction), S) :-
    agent(From, S),
    connected(From, Next, Direction),
    crate(_, Next, S),
    connected(Next, Beyond, Direction),
    \+ crate(_, Beyond, S).

% Successor-state axioms. A fluent holds after A if A made it true,
% or if it held before and A did not make it false.

agent(Cell, do(A, S)) :-
    (   A = move(_, Cell)
    ;   A = push(From, Direction),
        connected(From, Cell, Direction)
    ;   agent(Cell, S),
        \+ A = move(Cell, _),
        \+ A = push(Cell, _)
    ).

crate(Crate, Cell, do(A, S)) :-
    (   A = push(From, Direction),
        connected(From, Next, Direction),
        connected(Next, Cell, Direction),
        crate(Crate, Next, S)
    ;   crate(Crate, Cell, S),
        \+ ( A = push(From, Direction), connected(From, Cell, Direction) )
    ).

% The goal: no crate stands off its targets.

goal(S) :-
    \+ ( crate(Crate, Cell, S), \+ target(Crate, Cell) ).
