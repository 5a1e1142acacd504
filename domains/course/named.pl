% Task 1: each crate has a target of its own. The shortest plan has 14 actions.

:- ['domain.pl'].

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
connected(loc2-1, loc3-1, east).
connected(loc1-2, loc2-2, east).
connected(loc2-2, loc3-2, east).
connected(loc1-3, loc2-3, east).
connected(loc2-3, loc3-3, east).
connected(loc1-4, loc2-4, east).

% The initial state.

agent(loc3-2, s0).

crate(a, loc2-3, s0).
crate(b, loc2-2, s0).
crate(c, loc2-1, s0).

% The goal.

target(a, loc1-2).
target(b, loc1-3).
target(c, loc1-1).

goal(S) :- not((crate(C, X, S), not(target(C, X)))).
