% What the atoms of a theory can mean, and what a well-formed level is, in the words of the built-in axioms.
% The name of a variable is its role: a Crate, a Cell, and the cells Next and Beyond that lie ahead in a Direction.

% A level gives these.

:- dynamic sokoban_floor/1, sokoban_north/2, sokoban_east/2, sokoban_crate_name/1,
    sokoban_own_target/2, sokoban_open_target/1.

% A mapping gives these: the names that no crate may have, those that crates must have, and a cell's coordinates.

:- dynamic sokoban_reserved/1, sokoban_listed/1, sokoban_point/3.

connected(Cell, Next, north) :- sokoban_north(Cell, Next).
connected(Cell, Next, east) :- sokoban_east(Cell, Next).

target(Crate, Cell) :- sokoban_own_target(Crate, Cell).
target(_, Cell) :- sokoban_open_target(Cell).

% Meanings. That of an action is what is added to its Poss axiom, to give every role its value.

meaning(floor) :- sokoban_floor(Cell).
meaning(wall) :- sokoban_floor(Next), sokoban_beside(Next, Cell), \+ sokoban_floor(Cell).
meaning(link) :- connected(Cell, Next, Direction).
meaning(line) :- connected(Cell, Next, Direction), connected(Next, Beyond, Direction).
meaning(is_crate) :- sokoban_crate_name(Crate).
meaning(own_target) :- sokoban_own_target(Crate, Cell).
meaning(open_target) :- sokoban_open_target(Cell).
meaning(target_of_each) :- sokoban_crate_name(Crate), sokoban_open_target(Cell).
meaning(agent) :- agent(Cell, S).
meaning(crate) :- crate(Crate, Cell, S).
meaning(vacant) :- sokoban_floor(Cell), \+ crate(_, Cell, S).
meaning(empty) :- sokoban_floor(Cell), \+ crate(_, Cell, S), \+ agent(Cell, S).
meaning(occupied) :- agent(Cell, S) ; crate(_, Cell, S).
meaning(walk) :- connected(Cell, Next, Direction).
meaning(push) :- crate(Crate, Next, S).

sokoban_beside(One, Other) :-
    sokoban_point(One, X, Y),
    ( Step = 1 ; Step = -1 ),
    ( X1 is X + Step, Y1 = Y ; X1 = X, Y1 is Y + Step ),
    sokoban_point(Other, X1, Y1).

% The goal for levels with as many open targets as crates, on which it says the same as the built-in one.

meaning(targets_are_filled) :- \+ ( sokoban_open_target(Cell), \+ crate(_, Cell, S) ).

% Every level.

invariant(agent, S) :-
    agent(_, S),
    \+ ( agent(X, S), agent(Y, S), X \= Y ),
    \+ ( agent(X, S), ( crate(_, X, S) ; \+ sokoban_floor(X) ) ).

invariant(crates, S) :-
    \+ ( sokoban_crate_name(C), ( \+ crate(C, _, S) ; sokoban_reserved(C) ) ),
    \+ ( crate(C, X, S), \+ ( sokoban_crate_name(C), sokoban_floor(X) ) ),
    \+ ( crate(C, X, S), crate(C, Y, S), X \= Y ),
    \+ ( crate(C, X, S), crate(D, X, S), C \= D ).

% The map is like a grid for two steps around each cell.
invariant(map, _) :-
    \+ ( connected(X, Y, _), ( X = Y ; \+ sokoban_floor(X) ) ),
    \+ ( connected(X, Y, D), connected(X, Z, D), Y \= Z ),
    \+ ( connected(X, Y, D), connected(X, Y, E), D \= E ),
    \+ ( connected(X, Y, _), connected(Y, Z, _), connected(Z, X, _) ),
    \+ ( connected(X, Y, D), connected(Y, Z, D), connected(X, W, _), connected(W, Z, _), W \= Y ).

invariant(targets, _) :-
    \+ ( sokoban_own_target(C, X), \+ ( sokoban_crate_name(C), sokoban_floor(X) ) ),
    \+ ( sokoban_open_target(X), \+ sokoban_floor(X) ).

% Only the levels of some theories.

invariant(one_target_each, _) :-
    \+ ( sokoban_crate_name(C), \+ sokoban_own_target(C, _) ),
    \+ ( sokoban_own_target(C, X), sokoban_own_target(C, Y), X \= Y ),
    \+ ( sokoban_own_target(C, X), sokoban_own_target(D, X), C \= D ).

invariant(only_listed_crates, _) :- \+ ( sokoban_crate_name(C), \+ sokoban_listed(C) ).

invariant(all_listed_crates, _) :- \+ ( sokoban_listed(C), \+ sokoban_crate_name(C) ).

invariant(coordinates, _) :-
    \+ ( sokoban_floor(P), \+ ( sokoban_point(P, X, Y), X >= 0, Y >= 0 ) ),
    \+ ( sokoban_east(P, Q), \+ sokoban_is_east(P, Q) ),
    \+ ( sokoban_north(P, Q), \+ sokoban_is_north(P, Q) ),
    \+ ( sokoban_floor(P), sokoban_floor(Q), sokoban_is_east(P, Q), \+ sokoban_east(P, Q) ),
    \+ ( sokoban_floor(P), sokoban_floor(Q), sokoban_is_north(P, Q), \+ sokoban_north(P, Q) ).

sokoban_is_east(P, Q) :- sokoban_point(P, X, Y), sokoban_point(Q, X1, Y), X1 is X + 1.
sokoban_is_north(P, Q) :- sokoban_point(P, X, Y), sokoban_point(Q, X, Y1), Y1 is Y + 1.
