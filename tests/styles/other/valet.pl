% Valet parking. Cars share the car park and the valet's place, a delivered car is nowhere and stays
% delivered, and no car of this instance needs washing. The shortest plan has 6 actions.

:- dynamic dirty/2.

primitive_action(walk(_, _)).
primitive_action(drive(_, _, _)).
primitive_action(park(_)).
primitive_action(wash(_)).
primitive_action(deliver(_)).

car(coupe).
car(van).

path(entrance, carPark).
path(carPark, entrance).
path(carPark, exit).
path(exit, carPark).

poss(walk(X, Y), S) :- at(valet, X, S), path(X, Y).
poss(drive(C, X, Y), S) :- car(C), at(valet, X, S), at(C, X, S), path(X, Y).
poss(park(C), S) :- car(C), at(valet, carPark, S), at(C, carPark, S), not(parked(C, S)).
poss(wash(C), S) :- at(valet, carPark, S), parked(C, S), dirty(C, S).
poss(deliver(C), S) :- car(C), at(valet, exit, S), at(C, exit, S), not(dirty(C, S)).

at(valet, carPark, s0).
at(coupe, carPark, s0).
at(van, entrance, s0).
at(T, X, result(A, S)) :-
    A = walk(_, X), T = valet;
    A = drive(C, _, X), (T = valet; T = C);
    at(T, X, S),
    not((T = valet, (A = walk(X, _); A = drive(_, X, _)))),
    not(A = drive(T, X, _)),
    not(A = deliver(T)).

parked(coupe, s0).
parked(C, result(A, S)) :- A = park(C); parked(C, S), not(A = drive(C, _, _)).

dirty(C, result(A, S)) :- dirty(C, S), not(A = wash(C)).

delivered(C, result(A, S)) :- A = deliver(C); delivered(C, S).

goal(S) :- parked(van, S), delivered(coupe, S), at(valet, carPark, S).
