% Runs rules for Sokoban on every level of up to four cells, one step from each start. The verdicts are:
%
%     same      they answer as the original does, but for actions that change nothing
%     differs   they give another answer on some level, or raise an error
%     apart     Prolog and logic part: they loop, or negate a variable that is still unbound

:- module(levels, [survey_levels/1, verdict_on_all_levels/2]).

:- use_module('../../benches/mutants/judge', [install/1]).

:- dynamic expected/2.

survey_levels(Rules) :-
    set_prolog_flag(occurs_check, error),
    install(Rules),
    forall(level(Facts), ( with_facts(Facts, behaviour(Behaviour)), assertz(expected(Facts, Behaviour)) )).

verdict_on_all_levels(Rules, Verdict) :-
    install(Rules),
    expected(Facts, Expected),
    catch(with_facts(Facts, disagreement(Expected, Verdict)), Thrown, thrown(Thrown, Verdict)),
    !.
verdict_on_all_levels(_, same).

disagreement(Expected, Verdict) :-
    call_with_inference_limit(behaviour(Behaviour), 100 000, Outcome),
    ( Outcome == inference_limit_exceeded -> Verdict = apart ; Behaviour \== Expected, Verdict = differs ).

thrown(unbound(_), apart).
thrown(error(Error, _), Verdict) :-
    ( memberchk(Error, [resource_error(_), occurs_check(_, _)]) -> Verdict = apart ; Verdict = differs ).

with_facts(Facts, Goal) :-
    setup_call_cleanup(maplist([Fact, Reference]>>assertz(theory:Fact, Reference), Facts, References),
                       once(Goal),
                       maplist(erase, References)).

behaviour(behaviour(Start, Goal, Steps)) :-
    state(s0, Start),
    ( theory:goal(s0) -> Goal = true ; Goal = false ),
    findall(Action-After,
            ( theory:primitive_action(Action), theory:poss(Action, s0), state(do(Action, s0), After), After \== Start ),
            All),
    sort(All, Steps).

state(S, State) :-
    findall(Atom, ( theory:agent(X, S), Atom = agent(X) ; theory:crate(C, X, S), Atom = crate(C, X) ), Atoms),
    sort(Atoms, State).

% Levels of four cells have one choice of targets, and smaller ones have every choice.

level(Facts) :-
    between(2, 4, Size),
    shape(Size, Cells),
    select(Agent, Cells, Others),
    crates([a, b, c], Others, [First|Crates]),
    ( Size < 4 -> targets([First|Crates], Cells, Targets) ; once(targets([First|Crates], Cells, Targets)) ),
    findall(connected(From, To, Direction), link(Cells, From, To, Direction), Map),
    append([Map, [agent(Agent, s0), First|Crates], Targets], Facts).

shape(1, [p(0, 0)]) :- !.
shape(Size, Shape) :-
    Smaller is Size - 1,
    setof(Grown, Part^( shape(Smaller, Part), grown(Part, Grown) ), Shapes),
    member(Shape, Shapes).

grown(Part, Shape) :-
    member(p(X, Y), Part),
    member(DX-DY, [1-0, 0-1, (-1)-0, 0-(-1)]),
    X1 is X + DX, Y1 is Y + DY,
    \+ memberchk(p(X1, Y1), Part),
    Left is min(X1, 0), Bottom is min(Y1, 0),
    findall(p(A1, B1), ( member(p(A, B), [p(X1, Y1)|Part]), A1 is A - Left, B1 is B - Bottom ), Moved),
    sort(Moved, Shape).

link(Cells, p(X, Y), To, Direction) :-
    member(p(X, Y), Cells),
    ( X1 is X + 1, To = p(X1, Y), Direction = east ; Y1 is Y + 1, To = p(X, Y1), Direction = north ),
    memberchk(To, Cells).

crates(_, [], []).
crates([Name|Names], [Cell|Cells], [crate(Name, Cell, s0)|Crates]) :- crates(Names, Cells, Crates).
crates(Names, [_|Cells], Crates) :- crates(Names, Cells, Crates).

targets([], _, []).
targets([crate(Name, _, _)|Crates], Cells, [target(Name, Cell)|Targets]) :-
    select(Cell, Cells, Others),
    targets(Crates, Others, Targets).
