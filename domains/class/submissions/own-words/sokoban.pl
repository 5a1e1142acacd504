% Right, with other names, on a level of its own. This submission has no ferry.

poss(step(Way), S) :- robot(Here, S), next(Here, Way, There), \+ box(There, _, S).
poss(shove(Way), S) :-
    robot(Here, S), next(Here, Way, There), box(There, _, S),
    next(There, Way, Beyond), \+ box(Beyond, _, S).

robot(There, do(A, S)) :- ( A = step(Way) ; A = shove(Way) ), robot(Here, S), next(Here, Way, There).

box(Place, Box, do(A, S)) :-
    A = shove(Way), ahead(Way, There, S), box(There, Box, S), next(There, Way, Place)
    ; box(Place, Box, S), \+ ( A = shove(Way), ahead(Way, Place, S) ).

ahead(Way, There, S) :- robot(Here, S), next(Here, Way, There).

goal(S) :- forall(home(Box, Place), box(Place, Box, S)).

next(There, left, Here) :- next(Here, right, There).
next(There, down, Here) :- next(Here, up, There).
next(hall, right, door).
next(door, right, shed).

robot(hall, s0).
box(door, logs, s0).
home(logs, shed).
