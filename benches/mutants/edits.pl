% Every single small edit of a clause.
%
% A relation whose last arguments are Whole and Hole finds a part of a term, and also gives the term
% with Hole in the place of that part.

:- module(edits, [learn_vocabulary/1, edit/4]).

:- dynamic occurs/2, negation/1.

% Edits use the theory's own constants, and its way of writing a negation.
learn_vocabulary(Clauses) :-
    forall(distinct(Constant-Slot, constant_in(Clauses, Constant, Slot)), assertz(occurs(Constant, Slot))),
    (   sub_term(Term, Clauses), subsumes_term(not(_), Term)
    ->  assertz(negation(not))
    ;   assertz(negation(\+))
    ).

% A slot is the argument that a constant fills. Constants that share one are of a kind.
constant_in(Clauses, Constant, Name/Index) :-
    member(Clause, Clauses),
    atom_of(Clause, Atom, _, _),
    part(Atom, Term, _, _),
    structure(Term),
    functor(Term, Name, _),
    arg(Index, Term, Constant),
    constant(Constant).

% Students write names such as loc1-2, which are compound terms.
constant(Term) :- atomic(Term), !.
constant(Term) :- ground(Term), Term = Left-Right, constant(Left), atomic(Right).

structure(Term) :- compound(Term), \+ constant(Term).

% edit(+Clause, +VariableNames, -Description, -Edited)
edit((Head :- Body), _, 'drop a conjunct', Head) :-
    Body \= (_, _).
edit((Head :- Body), _, Edit, (Head :- Edited)) :-
    subgoal(Body, Goal, Edited, Hole),
    goal_edit(Goal, Edit, Hole).
edit(Clause, Names, Edit, Edited) :-
    atom_of(Clause, Atom, Edited, EditedAtom),
    compound(Atom),
    part(Atom, Term, EditedAtom, Hole),
    term_edit(Term, Names, Edit, Hole).

goal_edit((Left, Right), 'drop a conjunct', Kept) :- one_less(',', Left, Right, Kept).
goal_edit((Left ; Right), 'drop a branch', Kept) :- one_less(;, Left, Right, Kept).
goal_edit(\+ Goal, 'remove a negation', Goal).
goal_edit(not(Goal), 'remove a negation', Goal).
goal_edit(Left \= Right, 'remove a negation', Left = Right).
goal_edit(Goal, 'negate a goal', Negated) :-
    \+ control(Goal, _),
    \+ memberchk(Goal, [_ \= _, !]),
    negation(Not),
    Negated =.. [Not, Goal].

% A chain leans right, so to drop a Right that goes on would be to drop several.
one_less(_, _, Right, Right).
one_less(Operator, Left, Right, Left) :- \+ functor(Right, Operator, 2).

term_edit(Term, _, 'swap two arguments', Swapped) :-
    structure(Term),
    % Neither a symmetric test nor a list's cell has an order to get wrong.
    \+ memberchk(Term, [_ = _, _ \= _, [_|_]]),
    Term =.. [Name|Arguments],
    append([Before, [X], Between, [Y], After], Arguments),
    append([Before, [Y], Between, [X], After], Others),
    Swapped =.. [Name|Others].
term_edit(Term, Names, 'change a variable', Other) :-
    var(Term),
    member(_=Other, Names).
term_edit(Term, _, 'change a constant', Other) :-
    constant(Term),
    findall(Kin, ( occurs(Term, Slot), occurs(Kin, Slot), Kin \== Term ), Kins),
    findall(Alien, ( occurs(Alien, _), Alien \== Term, \+ memberchk(Alien, Kins) ), Aliens),
    ( few(3, Term, Kins, Other) ; few(1, Term, Aliens, Other) ).

% The choice looks random, and is the same in every run.
few(Count, Seed, Terms, Term) :-
    sort(Terms, Choices),
    limit(Count, order_by([asc(Hash)], ( member(Term, Choices), variant_sha1(Seed-Term, Hash) ))).

% Which arguments of a control construct are goals.
control((_, _), [1, 2]).
control((_ ; _), [1, 2]).
control((_ -> _), [1, 2]).
control(\+ _, [1]).
control(not(_), [1]).
control(once(_), [1]).
control(forall(_, _), [1, 2]).
control(findall(_, _, _), [2]).

subgoal(Goal, Goal, Hole, Hole).
subgoal(Goal, Subgoal, Whole, Hole) :-
    control(Goal, Indexes),
    member(Index, Indexes),
    argument(Index, Goal, Argument, Whole, Edited),
    subgoal(Argument, Subgoal, Edited, Hole).

atom_of((:- _), _, _, _) :- !, fail.
atom_of((Head :- Body), Atom, Whole, Hole) :- !,
    (   Atom = Head, Whole = (Hole :- Body)
    ;   subgoal(Body, Atom, Edited, Hole), \+ control(Atom, _), Whole = (Head :- Edited)
    ).
atom_of(Fact, Fact, Hole, Hole).

part(Term, Term, Hole, Hole).
part(Term, Part, Whole, Hole) :-
    structure(Term),
    argument(_, Term, Argument, Whole, Edited),
    part(Argument, Part, Edited, Hole).

argument(Index, Term, Argument, Whole, Hole) :-
    Term =.. [Name|Arguments],
    nth1(Index, Arguments, Argument, Others),
    nth1(Index, Edited, Hole, Others),
    Whole =.. [Name|Edited].
