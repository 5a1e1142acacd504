% Golog procedures that steer the planner on any Sokoban level.
%
%   sitcalc run levels/first.xsb 'first(c1)' --procedures domains/golog/crates.pl

% Brings a crate onto one of its targets, by any way that the planner finds.
proc(place(Crate), achieve(some(cell, crate(Crate, cell) & target(Crate, cell)))).

% First this crate, then the rest. If the rest cannot follow, the crate is placed in another way.
proc(first(Crate), place(Crate) : achieve(goal)).

% Places the crates of a list one after another.
proc(in_order([]), ?(true)).
proc(in_order([Crate|Others]), place(Crate) : in_order(Others)).

% Walks to a cell without pushing anything.
proc(walk_to(Cell), while(-agent(Cell), pi(from, pi(to, move(from, to))))).

% Pushes the crate next to the agent in one direction, as far as it goes.
proc(shove(Direction), while(some(cell, poss(push(cell, Direction))), pi(cell, push(cell, Direction)))).
