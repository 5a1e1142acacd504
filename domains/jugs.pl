% Measure four litres with a jug of three and a jug of five. The shortest plan has 6 actions.

capacity(small, 3).
capacity(large, 5).

poss(fill(Jug), S) :- holds(Jug, Litres, S), capacity(Jug, Full), Litres < Full.
poss(empty(Jug), S) :- holds(Jug, Litres, S), Litres > 0.
poss(pour(From, To), S) :- flow(From, To, Litres, S), Litres > 0.

% How much would run from one jug to the other.
flow(From, To, Litres, S) :-
    holds(From, Source, S),
    holds(To, Sink, S),
    From \= To,
    capacity(To, Full),
    Litres is min(Source, Full - Sink).

holds(Jug, 0, s0) :- capacity(Jug, _).
holds(Jug, Litres, do(A, S)) :-
    holds(Jug, Before, S),
    (   A = fill(Jug) -> capacity(Jug, After)
    ;   A = empty(Jug) -> After = 0
    ;   A = pour(Jug, To) -> flow(Jug, To, Out, S), After is Before - Out
    ;   A = pour(From, Jug) -> flow(From, Jug, In, S), After is Before + In
    ;   After = Before
    ),
    Litres = After.

goal(S) :- holds(_, 4, S).
