% Random walks through the theory that is loaded. Each step is a line of three fields: the actions so
% far, a goal that gathers all that holds after them, and SWI-Prolog's answer to that goal.

:- module(walks, [print_walks/2]).

print_walks(Count, Length) :-
    set_random(seed(1)),
    once(( successor(Start, _, _, Next), head_situation(_, S), is_successor(S, Next)
         ; successor(Start, _, _, Next) )),
    forall(between(1, Count, _), walk(Length, Start-Next, Start, [])).

walk(Steps, Start-Pattern, S, Plan) :-
    question(Start-Pattern, Now, All, Question),
    format('~q\t~W\t', [Plan, Question, [quoted(true), variable_names(['S'=Now, 'All'=All])]]),
    Now = S,
    user:Question,
    format('All = ~q~n', [All]),
    findall(Action, member(poss(Action), All), Actions),
    (   Steps > 0, random_member(Action, Actions)
    ->  copy_term(Pattern, Next),
        once(successor(Start, Action, S, Next)),
        append(Plan, [Action], Longer),
        Left is Steps - 1,
        walk(Left, Start-Pattern, Next, Longer)
    ;   true
    ).

question(Style, S, All, (findall(Fact, Cases, Facts), sort(Facts, All))) :-
    findall(S-Fact-Case, case(Style, S, Fact, Case), Each),
    foldl(either(S-Fact), Each, fail, Cases).

either(Shared, Shared-Case, Others, (Case ; Others)).

case(_, S, Fact, (Listed, poss(Action, S), Fact = poss(Action))) :-
    ( current_predicate(user:primitive_action/1) -> Listed = primitive_action(Action) ; Listed = true ).
case(_, S, Fact, (goal(S), Fact = goal)) :-
    current_predicate(user:goal/1).
case(Start-Next, S, Fact, (Atom, Fact = Fluent)) :-
    distinct(Name/Arity, ( head_situation(Name/Arity, Last), ( Last == Start ; is_successor(Last, Next) ) )),
    functor(Atom, Name, Arity),
    Atom =.. [Name|Arguments],
    once(append(Objects, [S], Arguments)),
    Fluent =.. [Name|Objects].

successor(s0, A, S, do(A, S)).
successor(s0, A, S, result(A, S)).
successor([], A, S, [A|S]).

% A closed list is data.
is_successor(S, Next) :- subsumes_term(Next, S), \+ is_list(S).

head_situation(Name/Arity, S) :-
    source_file(user:Head, File),
    \+ source_file_property(File, module(_)),
    compound(Head),
    clause(user:Head, _),
    functor(Head, Name, Arity),
    arg(Arity, Head, S).
