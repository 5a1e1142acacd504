% The exercise, task 1: each crate has a target of its own. The shortest plan has 14 actions.
% The rules are in sokoban.pl.
%
%     ####
%   4 #  ##
%   3 #bA #
%   2 #aB@#
%   1 #cC #
%     #####
%      123

:- multifile connected/3, target/2, agent/2, crate/3.

% Cells are locCOLUMN-ROW, from loc1-1 at the bottom left. South and west follow from the axioms.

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

agent(loc3-2, s0).

crate(a, loc2-3, s0).
crate(b, loc2-2, s0).
crate(c, loc2-1, s0).

target(a, loc1-2).
target(b, loc1-3).
target(c, loc1-1).
