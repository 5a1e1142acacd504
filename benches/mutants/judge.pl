% Compares a mutant with its original by running both. The verdicts are:
%
%     same      it agrees on fluents, possible actions and goal after every action in every reachable state
%     differs   it gives another answer somewhere, or raises an error
%     apart     Prolog and logic part: it loops, negates a variable that is still unbound, or needs the
%               occurs check

:- module(judge, [survey/1, verdict/3, defines/2, install/1]).

:- use_module(guards).

% What the original answers, nearest situations first, and how many inferences that took.
:- dynamic expected/4.
:- dynamic visited/1, fluent/2, situations/4.

% Walks the original, which must have finitely many states.
survey(Clauses) :-
    set_prolog_flag(occurs_check, error),
    learn_situations(Clauses),
    install(Clauses),
    situations(Start, _, _, _),
    walk([Start]).

walk([]) :- !.
walk(Layer) :-
    findall(Next, ( member(S, Layer), record(S), is_new(S), follows(S, Next) ), NextLayer),
    walk(NextLayer).

record(S) :-
    forall(member(Question, [fluents, actions, goal]),
           ( statistics(inferences, Before),
             answers(Question, S, Answers),
             statistics(inferences, After),
             must_be(ground, Answers),
             Cost is After - Before,
             assertz(expected(S, Question, Answers, Cost)) )).

is_new(S) :-
    answers(fluents, S, State),
    variant_sha1(State, Key),
    \+ visited(Key),
    assertz(visited(Key)).

follows(S, Next) :-
    answers(actions, S, Actions),
    member(Action, Actions),
    situations(_, Action, S, Next).

answers(Question, S, Answers) :-
    findall(Answer, answer(Question, S, Answer), All),
    sort(All, Answers).

answer(fluents, S, Fluent) :-
    fluent(Atom, S),
    theory:Atom,
    Atom =.. [Name|Arguments],
    once(append(Objects, [_], Arguments)),
    Fluent =.. [Name|Objects].
answer(actions, S, Action) :-
    ( current_predicate(theory:primitive_action/1) -> theory:primitive_action(Action) ; true ),
    theory:poss(Action, S).
answer(goal, S, goal) :-
    once(theory:goal(S)).

verdict(Clauses, Verdict, Evidence-S) :-
    install(Clauses),
    expected(S, Question, Expected, Cost),
    catch(disagreement(Question, S, Expected, Cost, Verdict, Evidence),
          Thrown, thrown(Thrown, Verdict, Evidence)),
    !.
verdict(_, same, agrees).

disagreement(Question, S, Expected, Cost, Verdict, Evidence) :-
    Limit is 100 000 + 100 * Cost,
    call_with_inference_limit(answers(Question, S, Answers), Limit, Outcome),
    (   Outcome == inference_limit_exceeded
    ->  Verdict = apart, Evidence = loops(Question)
    ;   Answers \== Expected,
        ord_subtract(Answers, Expected, Extra),
        ord_subtract(Expected, Answers, Missing),
        Verdict = differs, Evidence = answers(extra(Extra), missing(Missing))
    ).

thrown(unbound(Negation), apart, unbound(Negation)).
thrown(error(Error, _), Verdict, raises(Error)) :-
    ( memberchk(Error, [resource_error(_), occurs_check(_, _)]) -> Verdict = apart ; Verdict = differs ).

% How the original writes situations, and which predicates it stores.

learn_situations(Clauses) :-
    once(( member(Clause, Clauses),
           head_situation(Clause, _, S),
           successor(Start, Action, Before, Next),
           is_successor(S, Next) )),
    assertz(situations(Start, Action, Before, Next)),
    forall(distinct(Name/Arity, stored_fluent(Clauses, Name/Arity)),
           ( functor(Atom, Name, Arity), arg(Arity, Atom, S), assertz(fluent(Atom, S)) )).

successor(s0, A, S, do(A, S)).
successor(s0, A, S, result(A, S)).
successor([], A, S, [A|S]).

% A closed list is data.
is_successor(S, Next) :- subsumes_term(Next, S), \+ is_list(S).

stored_fluent(Clauses, Name/Arity) :-
    situations(Start, _, _, Next),
    member(Clause, Clauses),
    head_situation(Clause, Name/Arity, S),
    \+ memberchk(Name/Arity, [poss/2, goal/1]),
    ( S == Start ; is_successor(S, Next) ).

head_situation(Clause, Name/Arity, S) :-
    parts(Clause, Head, _),
    compound(Head),
    functor(Head, Name, Arity),
    arg(Arity, Head, S).

parts((:- _), _, _) :- !, fail.
parts((Head :- Body), Head, Body) :- !.
parts(Head, Head, true).

% One theory at a time lives in the module `theory`.

install(Clauses) :-
    forall(( member(Clause, Clauses), defines(Clause, Name/Arity) ),
           ( functor(Head, Name, Arity), dynamic(theory:Name/Arity), retractall(theory:Head) )),
    forall(( member(Clause, Clauses), parts(Clause, Head, Body) ),
           ( guarded(Body, Head, Guarded), assertz(theory:(Head :- Guarded)) )).

defines(Clause, Name/Arity) :-
    parts(Clause, Head, _),
    functor(Head, Name, Arity).
defines((:- Directive), Name/Arity) :-
    sub_term(Name/Arity, Directive).
