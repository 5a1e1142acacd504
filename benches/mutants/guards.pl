% Makes a negation throw unbound/1 where Prolog and logic part: when it is reached while a variable that
% it shares with the rest of its clause is still unbound.

:- module(guards, [guarded/3]).

% guarded(+Goal, +Outside, -Guarded)
% Outside holds the head and the goals that run with this one. Other branches share nothing with it.
guarded((A, B), Outside, (GuardedA, GuardedB)) :- !,
    guarded(A, Outside-B, GuardedA),
    guarded(B, Outside-A, GuardedB).
guarded((A -> B), Outside, (GuardedA -> GuardedB)) :- !,
    guarded((A, B), Outside, (GuardedA, GuardedB)).
guarded((A ; B), Outside, (GuardedA ; GuardedB)) :- !,
    guarded(A, Outside, GuardedA),
    guarded(B, Outside, GuardedB).
guarded(once(Goal), Outside, once(Guarded)) :- !,
    guarded(Goal, Outside, Guarded).
guarded(findall(Each, Goal, All), Outside, findall(Each, Guarded, All)) :- !,
    guarded(Goal, Outside-Each, Guarded).
guarded(Negation, Outside, (( ground(Shared) -> true ; throw(unbound(Negation)) ), \+ Guarded)) :-
    negates(Negation, Goal), !,
    term_variables(Goal, Variables),
    include(occurs_in(Outside), Variables, Shared),
    guarded(Goal, Outside, Guarded).
guarded(Goal, _, Goal).

occurs_in(Term, Variable) :- contains_var(Variable, Term).

negates(\+ Goal, Goal).
negates(not(Goal), Goal).
negates(Left \= Right, Left = Right).
negates(forall(Each, Goal), (Each, \+ Goal)).
