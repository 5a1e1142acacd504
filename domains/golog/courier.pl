% A bicycle courier, whose basket holds one parcel, and the Golog program that she follows:
%   sitcalc run domains/golog/courier.pl deliver_all

street(depot, market).
street(market, harbour).
street(market, school).
street(school, harbour).

adjacent(One, Other) :- street(One, Other) ; street(Other, One).

address(books, school).
address(rope, harbour).

:- discontiguous courier_at/2, lies_at/3.
courier_at(depot, s0).
lies_at(books, depot, s0).
lies_at(rope, market, s0).

% Actions and their preconditions.

primitive_action(ride(_Place)).
primitive_action(load(_Parcel)).
primitive_action(unload(_Parcel)).

poss(ride(To), S) :- courier_at(From, S), adjacent(From, To).
poss(load(Parcel), S) :- courier_at(Place, S), lies_at(Parcel, Place, S), \+ carries(_, S).
poss(unload(Parcel), S) :- carries(Parcel, S).

% Successor-state axioms.

courier_at(Place, do(A, S)) :-
    (   A = ride(Place)
    ;   courier_at(Place, S), \+ A = ride(_)
    ).

carries(Parcel, do(A, S)) :-
    (   A = load(Parcel)
    ;   carries(Parcel, S), \+ A = unload(Parcel)
    ).

lies_at(Parcel, Place, do(A, S)) :-
    (   A = unload(Parcel), courier_at(Place, S)
    ;   lies_at(Parcel, Place, S), \+ A = load(Parcel)
    ).

undelivered(Parcel, S) :- address(Parcel, Place), \+ lies_at(Parcel, Place, S).

% Procedures. A test leaves the situation out.

proc(go_to(Place), pi(here, ?(courier_at(here)) : go_avoiding(Place, [here]))).

% She never rides to a place that she has passed on the way.
proc(go_avoiding(Place, Passed),
     if(courier_at(Place),
        ?(true),
        pi(next, ride(next) : ?(-member(next, Passed)) : go_avoiding(Place, [next|Passed])))).

proc(deliver(Parcel),
     pi(from, ?(lies_at(Parcel, from)) : go_to(from)) :
     load(Parcel) :
     pi(to, ?(address(Parcel, to)) : go_to(to)) :
     unload(Parcel)).

proc(deliver_all, while(some(p, undelivered(p)), pi(p, ?(undelivered(p)) : deliver(p)))).
