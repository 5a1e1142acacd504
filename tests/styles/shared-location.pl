% The named-crates task with one location fluent for the robot and the boxes, types, and camelCase names.

primitive_action(walkTo(_, _, _)).
primitive_action(pushBox(_, _, _, _, _)).

isRobot(robby).

isBox(boxA).
isBox(boxB).
isBox(boxC).

isBelow(cell-1-1, cell-1-2).
isBelow(cell-1-2, cell-1-3).
isBelow(cell-1-3, cell-1-4).
isBelow(cell-2-1, cell-2-2).
isBelow(cell-2-2, cell-2-3).
isBelow(cell-2-3, cell-2-4).
isBelow(cell-3-1, cell-3-2).
isBelow(cell-3-2, cell-3-3).

isLeftOf(cell-1-1, cell-2-1).
isLeftOf(cell-2-1, cell-3-1).
isLeftOf(cell-1-2, cell-2-2).
isLeftOf(cell-2-2, cell-3-2).
isLeftOf(cell-1-3, cell-2-3).
isLeftOf(cell-2-3, cell-3-3).
isLeftOf(cell-1-4, cell-2-4).

nextTo(P, Q, up) :- isBelow(P, Q).
nextTo(P, Q, down) :- isBelow(Q, P).
nextTo(P, Q, right) :- isLeftOf(P, Q).
nextTo(P, Q, left) :- isLeftOf(Q, P).

isVacant(P, S) :- not(at(_, P, S)).

poss(walkTo(Who, P, Q), S) :- isRobot(Who), at(Who, P, S), nextTo(P, Q, _), isVacant(Q, S).
poss(pushBox(Who, Box, P, Q, R), S) :-
    isRobot(Who), at(Who, P, S),
    nextTo(P, Q, Way), isBox(Box), at(Box, Q, S),
    nextTo(Q, R, Way), isVacant(R, S).

at(robby, cell-3-2, s0).
at(boxA, cell-2-3, s0).
at(boxB, cell-2-2, s0).
at(boxC, cell-2-1, s0).
at(Thing, P, result(A, S)) :-
    A = walkTo(Thing, _, P);
    A = pushBox(Thing, _, _, P, _);
    A = pushBox(_, Thing, _, _, P);
    at(Thing, P, S),
    not((A = walkTo(Thing, P, _); A = pushBox(Thing, _, P, _, _); A = pushBox(_, Thing, _, P, _))).

goal(S) :- at(boxA, cell-1-2, S), at(boxB, cell-1-3, S), at(boxC, cell-1-1, S).
