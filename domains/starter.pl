% The exercise, to be filled in. docs/tutorial-prolog.md goes through it; `sitcalc check` says what is wrong.
%
%     ####
%   4 #  ##
%   3 #bA #
%   2 #aB@#
%   1 #cC #
%     #####
%      123

% Actions. In both, From is the agent's cell.

primitive_action(move(_From, _To)).
primitive_action(push(_From, _Direction)).

% Preconditions.

poss(move(From, To), S) :-
    agent(From, S),
    connected(From, To, _),
    \+ crate(_, To, S).

% GAP 1: poss(push(From, Direction), S). A crate is next to the agent, and there is room behind it.

% Successor-state axioms. A fluent holds after A if A made it true,
% or if it held before and A did not make it false.

agent(loc3-2, s0).
% GAP 2: agent(Cell, do(A, S)).

crate(a, loc2-3, s0).
crate(b, loc2-2, s0).
crate(c, loc2-1, s0).
% GAP 3: crate(Crate, Cell, do(A, S)).

% GAP 4: goal(S). Every crate is on its target.

target(a, loc1-2).
target(b, loc1-3).
target(c, loc1-1).

% The map. Cells are locCOLUMN-ROW, from loc1-1 at the bottom left.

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
