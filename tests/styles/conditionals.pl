% The named-crates task with if-then-else, forall and derived fluents. One action both walks and
% pushes, and places are numbered in reading order:
%
%     1  2
%     3  4  5
%     6  7  8
%     9 10 11

primitive_action(go(north)).
primitive_action(go(east)).
primitive_action(go(south)).
primitive_action(go(west)).

north_of(6, 9).
north_of(3, 6).
north_of(1, 3).
north_of(7, 10).
north_of(4, 7).
north_of(2, 4).
north_of(8, 11).
north_of(5, 8).

east_of(10, 9).
east_of(11, 10).
east_of(7, 6).
east_of(8, 7).
east_of(4, 3).
east_of(5, 4).
east_of(2, 1).

leads(Here, north, There) :- north_of(There, Here).
leads(Here, south, There) :- north_of(Here, There).
leads(Here, east, There) :- east_of(There, Here).
leads(Here, west, There) :- east_of(Here, There).

home(apples, 6).
home(beans, 3).
home(corn, 9).

occupied(Place, S) :- barrel(_, Place, S).
in_front(Heading, Place, S) :- worker(Here, S), leads(Here, Heading, Place).

poss(go(Heading), S) :-
    in_front(Heading, Next, S),
    (   occupied(Next, S)
    ->  leads(Next, Heading, Beyond), \+ occupied(Beyond, S)
    ;   true
    ).

worker(8, s0).
worker(Place, do(go(Heading), S)) :- in_front(Heading, Place, S).

barrel(apples, 4, s0).
barrel(beans, 7, s0).
barrel(corn, 10, s0).
barrel(Barrel, Place, do(go(Heading), S)) :-
    barrel(Barrel, Before, S),
    (   in_front(Heading, Before, S)
    ->  leads(Before, Heading, Place)
    ;   Place = Before
    ).

goal(S) :- forall(home(Barrel, Place), barrel(Barrel, Place, S)).
