% The Towers of Hanoi with four discs. The shortest plan has 15 actions.

disc(1).
disc(2).
disc(3).
disc(4).

peg(left).
peg(middle).
peg(right).

primitive_action(shift(_Disc, _To)).

poss(shift(Disc, To), S) :-
    on(Disc, From, S),
    \+ smaller_on(Disc, From, S),
    peg(To),
    To \= From,
    \+ smaller_on(Disc, To, S).

smaller_on(Disc, Peg, S) :-
    on(Other, Peg, S),
    Other < Disc.

on(Disc, left, s0) :- disc(Disc).
on(Disc, Peg, do(A, S)) :-
    (   A = shift(Disc, Peg)
    ;   on(Disc, Peg, S),
        \+ A = shift(Disc, _)
    ).

goal(S) :- forall(disc(Disc), on(Disc, right, S)).
